// The start of every .cu file of a program. Like nvcc, it includes parts of the C library unasked.

#define GX_PROGRAM
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

// Newer C libraries have these too.
#define cospi gx_cospi
#define cospif gx_cospif
#define rsqrt gx_rsqrt
#define rsqrtf gx_rsqrtf
#define sinpi gx_sinpi
#define sinpif gx_sinpif

// The C library declares these names for functions of its own.
#define __cosf gx_fast_cosf
#define __exp10f gx_fast_exp10f
#define __expf gx_fast_expf
#define __log10f gx_fast_log10f
#define __log2f gx_fast_log2f
#define __logf gx_fast_logf
#define __powf gx_fast_powf
#define __sincosf gx_fast_sincosf
#define __sinf gx_fast_sinf
#define __tanf gx_fast_tanf
#define __tanhf gx_fast_tanhf
