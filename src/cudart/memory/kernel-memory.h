/* Gives a launch its memory, and reports what its kernel does wrong with it. */
#pragma once

#include "cudart/base/call-site.h"
#include "cudart/include/gx/launch.h"
#include "cudart/memory/allocations.h"
#include "cudart/streams/stream.h"

typedef struct {
    const GxCudaKernel *kernel;
    void **arguments; /* the address of each; a copy that may be changed */
    GxCallSite site;
    int device;
    guint64 n_threads; /* in the whole grid */
    GxWorkId work;
} GxKernelMemory;

/* Logs the move of the managed memory in a launch's arguments to its GPU. Call it before the launch
 * is logged. */
void gx_kernel_memory_migrate(const GxKernelMemory *launch);

/* Call this just before a launch by the host runs, and after its snapshot has been taken. It opens
 * the allocations that the arguments point to. It changes each argument that points to host memory,
 * and such pointers in small arrays, so that the kernel faults if it uses one. `launch` must last
 * until gx_kernel_memory_end().
 *
 * Launches by kernels need neither call. */
void gx_kernel_memory_begin(const GxKernelMemory *launch);

/* Call this when the launch has ended. It restores the arguments, and closes the memory. Returns
 * the sticky cudaError_t of a fault that ended the launch, which has been reported; or cudaSuccess.
 */
cudaError_t gx_kernel_memory_end(void);

/* The rest is for the handler of faults, on any of the launch's threads. */

/* Returns the launch that is running, or NULL. */
const GxKernelMemory *gx_kernel_memory_current(void);

/* Notes the error that ends the launch. Returns FALSE if another thread has done so first. */
gboolean gx_kernel_memory_fail(cudaError_t cause);

/* If a fault's address comes from an argument that points to host memory, this reports it at the
 * launch's line, and returns TRUE. `use` is the kernel's line. */
gboolean gx_kernel_memory_report_host_pointer(const void *address, GxCallSite use);

/* The kernel has gone beyond the allocation. If that is because its size is a number of elements,
 * this reports it at the allocating line. */
void gx_kernel_memory_report_if_too_small(GxAllocation *allocation);

/* Returns the name of a parameter that points into the allocation, or NULL. The caller frees it. */
char *gx_kernel_memory_parameter_name(const GxAllocation *allocation);
