// bfloat16: `__nv_bfloat16`, `__nv_bfloat162` and their functions.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#ifdef __cplusplus

#include "cuda_fp16.h"

#define GX_ONE __nv_bfloat16
#define GX_TWO __nv_bfloat162
#define GX_RAW __nv_bfloat16_raw
#define GX_RAW_TWO __nv_bfloat162_raw
#define GX_FORMAT gx_bfloat16_format
#define GX_NAME(start, end) start##bfloat16##end
#include "gx/float16-type.hpp"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

GX_EXPRESSION(__nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x), {x, x})

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
#endif
