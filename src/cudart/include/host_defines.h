/* CUDA's keywords for files that are not CUDA C, where they mean nothing. */
#ifndef GX_HOST_DEFINES_H
#define GX_HOST_DEFINES_H

/* NOLINTBEGIN(clang-diagnostic-reserved-macro-identifier): these are CUDA's names */
#ifndef __CUDACC__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
/* NOLINTEND(clang-diagnostic-reserved-macro-identifier) */

#define CUDARTAPI
#define CUDART_CB

/* Gives a parameter a default value, in C++ only. */
#ifdef __cplusplus
#define GX_DEFAULT(value) = value
#else
#define GX_DEFAULT(value)
#endif

#endif
