/* Gives a launch its memory, and reports what its kernel does wrong with it. */
#pragma once

#include "cudart/base/call-site.h"
#include "cudart/include/gx/launch.h"

typedef struct {
    const GxCudaKernel *kernel;
    void **arguments; /* the address of each; a copy that may be changed */
    GxCallSite site;
    int device;
    guint64 n_threads; /* in the whole grid */
    guint64 work;      /* the id of the launch in streams/work.h */
} GxKernelMemory;

/* Call this just before a launch by the host runs, and after its snapshot has been taken. It opens
 * the allocations that the arguments point to. It changes each argument that points to host memory,
 * so that the kernel faults if it uses it. `launch` must last until gx_kernel_memory_end().
 *
 * Launches by kernels need neither call. */
void gx_kernel_memory_begin(const GxKernelMemory *launch);

/* Call this when the launch has ended. It restores the arguments, and closes the memory. Returns
 * the sticky cudaError_t of a fault that ended the launch, which has been reported; or 0. */
int gx_kernel_memory_end(void);
