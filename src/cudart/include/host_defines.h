/* CUDA's keywords for files that are not CUDA C, where they mean nothing. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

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
#define CUDARTAPI
#define CUDART_CB

/* Gives a parameter a default value, in C++ only. */
#ifdef __cplusplus
#define GX_DEFAULT(value) = value
#else
#define GX_DEFAULT(value)
#endif

#endif
