/* The `describe` function of each routine in gx/cublas-routines.h. levels.c has those of BLAS,
 * gemm.c the matrix products, and extensions.c the rest. */
#pragma once

#include "cudart/libraries/cublas/blas-call.h"

#define GX_BLAS_DECLARE(name, routine, T, R) GxBlasDescribe gx_blas_describe_##routine;
typedef void GxBlasDescribe(GxBlasCall *call);
/* NOLINTBEGIN(readability-redundant-declaration): the lists have a row for each type */
GX_CUBLAS_V2_ROUTINES(GX_BLAS_DECLARE)
GX_CUBLAS_EXTENSIONS(GX_BLAS_DECLARE)
/* NOLINTEND(readability-redundant-declaration) */
