/* A launch as a piece of work. */
#pragma once

#include "cudart/include/gx/launch.h"
#include "cudart/streams/work.h"

/* The work's data is this struct, and then the values of the arguments. */
typedef struct {
    const GxCudaKernel *kernel;
    GxCudaConfiguration configuration;
    gboolean is_cooperative;
} GxCudaLaunch;

/* Copies the arguments, and submits a launch that gx_launch_check() has accepted. */
cudaError_t gx_cuda_launch_submit(GxCall *call, const GxCudaLaunch *launch, void **arguments);

/* Sets the address of each argument of a launch that is a work's data. */
void gx_cuda_launch_arguments(GxCudaLaunch *launch, void **arguments);

/* Returns the launch that the work is, or NULL for other work. */
GxCudaLaunch *gx_cuda_launch_of_work(const GxWork *work);

/* For a kernel's thread, with no call's lock held: runs the work that its block has submitted. A
 * fault in that work ends this launch too. */
cudaError_t gx_cuda_launch_wait_for_children(void);
