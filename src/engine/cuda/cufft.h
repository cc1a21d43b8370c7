/* cuFFT, opened at run time: one plan for a forward complex transform, on the current context's
 * default stream. */
#pragma once

#include "common/device/device.h"

#define GX_CUFFT_FUNCTIONS(X)                                                                      \
    X(TRUE, int, cufftGetProperty, (int, int *))                                                   \
    X(TRUE, int, cufftPlan1d, (int *, int, int, int))                                              \
    X(TRUE, int, cufftExecC2C, (int, void *, void *, int))                                         \
    X(TRUE, int, cufftExecZ2Z, (int, void *, void *, int))                                         \
    X(TRUE, int, cufftDestroy, (int))

#define GX_CUFFT_CONSTANTS(X)                                                                      \
    X(CUFFT_ALLOC_FAILED, 2)                                                                       \
    X(CUFFT_C2C, 0x29)                                                                             \
    X(CUFFT_Z2Z, 0x69)

typedef struct GxCufft GxCufft;

/* Plans a transform of length `n`. `type` is that of the real and imaginary parts. Returns NULL on
 * failure. */
GxCufft *gx_cufft_new(const GxDevice *device, GxType type, int n, GError **error);
void gx_cufft_free(GxCufft *cufft);

/* Returns the library's name and version, once a plan has been made. */
const char *gx_cufft_description(void);

gboolean gx_cufft_run(const GxCufft *cufft, void *a, void *out, GError **error);
