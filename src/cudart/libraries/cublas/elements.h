/* Reads and writes the elements of cuBLAS's arrays, whatever their type. */
#pragma once

#include "cudart/include/library_types.h"

#include <glib.h>

typedef double _Complex GxBlasNumber;

/* Returns 0 for a type that the emulator does not support. */
gsize gx_blas_type_bytes(cudaDataType type);
gboolean gx_blas_type_is_complex(cudaDataType type);

GxBlasNumber gx_blas_load(cudaDataType type, const void *array, gssize index);

/* Rounds to the nearest number of the type. A real type drops the imaginary part. */
void gx_blas_store(cudaDataType type, void *array, gssize index, GxBlasNumber number);
