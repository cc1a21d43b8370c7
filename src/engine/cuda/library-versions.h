/* Chooses and opens the version of cuBLAS or cuFFT that a driver and a card can run. */
#pragma once

#include "engine/host/dynamic-library.h"

typedef struct {
    const char *title; /* "cuBLAS" */
    const char *stem;  /* "cublas", as in its file's name and its package's */
    int lag;           /* how far the number in its file's name is behind CUDA's */
    const GxSymbol *symbols;
} GxCudaLibrary;

extern const GxCudaLibrary gx_cublas_library, gx_cufft_library;

/* Returns the command that installs the newest version that suits. The caller frees it. */
char *gx_cuda_library_command(const GxCudaLibrary *library, int driver_version, int capability);

/* Opens the newest installed version that suits, and fills `api`. The error names the command that
 * installs one. `capability` is 90 for 9.0. */
gboolean gx_cuda_library_open(const GxCudaLibrary *library, int driver_version, int capability,
                              gpointer api, GError **error);
