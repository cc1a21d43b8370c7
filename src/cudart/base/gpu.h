/* The state of each emulated GPU, and each host thread's current device. */
#pragma once

#include "cudart/include/driver_types.h"

#include <glib.h>

typedef struct {
    int index;
    /* The error of a kernel that has failed. From then on, the GPU runs no work. */
    cudaError_t fault;
    /* The same, once the host has waited for that kernel. Calls then return it. */
    cudaError_t sticky_error;
    unsigned flags;
    size_t limits[cudaLimitPersistingL2CacheSize + 1];
    enum cudaFuncCache cache_config;
} GxGpu;

/* Returns NULL if there is no such GPU. */
GxGpu *gx_gpu(int index);

/* The calling host thread's device. In a kernel, it is the GPU that runs the kernel. */
GxGpu *gx_gpu_current(void);
void gx_gpu_set_current(const GxGpu *gpu);

/* Sets the GPU that gx_gpu_current() gives to kernels. */
void gx_gpu_set_running(const GxGpu *gpu);

/* Gives the GPU its first state again. */
void gx_gpu_reset(GxGpu *gpu);
