/* The limits that a launch must keep to. */
#pragma once

#include "cudart/launch/launch.h"

/* Returns the error with which CUDA 13 refuses the launch on this GPU, or cudaSuccess. With an
 * error, it sets `reason` to sentences that name the limit and the cure, which the caller frees. */
cudaError_t gx_launch_check(const GxCudaLaunch *launch, const GxStream *stream, const GxGpu *gpu,
                            char **reason);
