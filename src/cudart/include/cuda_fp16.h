// Half precision: `half`, `half2` and their functions.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#ifdef __cplusplus

#include "gx/float16-formats.hpp"

#define GX_ONE __half
#define GX_TWO __half2
#define GX_RAW __half_raw
#define GX_RAW_TWO __half2_raw
#define GX_FORMAT gx_half_format
#define GX_NAME(start, end) start##half##end
#include "gx/float16-type.hpp"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

GX_EXPRESSION(__half2 __half2half2(__half x), {x, x})

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
#endif
