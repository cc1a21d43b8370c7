/* Calls OpenBLAS through its Fortran interface. That takes every argument by its address, so one
 * function can call any routine. */
#pragma once

#include "cudart/libraries/cublas/blas-call.h"

/* An array for gx_fortran_call(). The rest of it is NULL. */
#define GX_FORTRAN_ARGUMENTS(...) ((const void *[GX_FORTRAN_MAX_ARGUMENTS]){__VA_ARGS__})
#define GX_FORTRAN_MAX_ARGUMENTS 13

/* Calls the routine for a type, such as "gemm" for CUDA_R_32F. */
void gx_fortran_call(cudaDataType type, const char *routine, const void *const *arguments);

/* The `compute` of a routine that has the name and the parameters of Fortran's. */
void gx_fortran_compute(GxBlasCall *call, GxComputationRun *run);

/* Returns the address of Fortran's letter for the value of an option. */
const char *gx_fortran_letter(GxBlasParameterKind kind, int value);
