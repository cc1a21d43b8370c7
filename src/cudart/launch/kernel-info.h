/* What the runtime knows of each kernel beyond its description. It needs a call's lock. */
#pragma once

#include "common/device/occupancy.h"
#include "cudart/base/gpu.h"
#include "cudart/include/gx/launch.h"

/* The registers of each thread, as we assume them. Only NVIDIA's compiler knows the real number. */
#define GX_ASSUMED_REGISTERS 32

/* One kernel on one GPU. */
typedef struct {
    gint64 static_shared_bytes;
    gint64 max_dynamic_shared_bytes;
    gint64 max_threads; /* in a block */
    int carveout;
} GxKernelInfo;

/* Returns the kernel that has this function, or NULL. */
const GxCudaKernel *gx_kernel_of_function(const void *function);

/* Returns the kernel's function if the program has ever passed it to the runtime, or else another
 * pointer that gx_kernel_of_function() accepts. */
const void *gx_kernel_function(const GxCudaKernel *kernel);

/* The result may be changed, and lasts until the GPU is reset. */
GxKernelInfo *gx_kernel_info(const GxCudaKernel *kernel, const GxGpu *gpu);
void gx_kernel_infos_reset(const GxGpu *gpu);

/* Returns how many of the kernel's blocks one SM holds at once. */
gint64 gx_kernel_blocks_per_sm(const GxKernelInfo *info, gint64 threads, gsize dynamic_bytes);
