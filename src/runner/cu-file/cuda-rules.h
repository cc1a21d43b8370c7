/* Checks the rules of CUDA that g++ does not know. Each function looks at the code that an outline
 * keeps, and fails with a GX_ERROR_COMPILE at the first line that breaks a rule. */
#pragma once

#include "common/device/device.h"
#include "runner/cu-file/source-outline.h"

/* Common functions of the C library that device code does not have. */
#define GX_HOST_LIBRARY                                                                            \
    "rand srand time exit abort puts putchar fprintf sprintf snprintf scanf fopen strlen strcmp "  \
    "strcpy memcmp memmove calloc realloc atoi atof qsort sleep usleep"

/* Refuses what nvcc refuses for every card. */
gboolean gx_cuda_rules_check(const GxOutline *outline, GError **error);

/* Refuses functions that only cards newer than `device` have. Those that need no more than the
 * compute capability `assumed` (75 for 7.5) are let through. */
gboolean gx_cuda_rules_check_card(const GxOutline *outline, const GxDevice *device, int assumed,
                                  GError **error);

/* Refuses too much static shared memory. `bytes` is the amount that the compiled code has. */
gboolean gx_cuda_rules_check_shared(const GxOutline *outline, gsize bytes, GError **error);

/* Returns whether the function has a parameter or a variable of this name, which hides any other.
 */
gboolean gx_cuda_rules_is_local(const GxDeclaration *function, const GxToken *name);
