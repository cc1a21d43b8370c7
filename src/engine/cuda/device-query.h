/* Lists the CUDA devices and their properties. No context is created, so this is safe in the
 * long-lived runner. */
#pragma once

#include "common/device/machine.h"

/* Adds every GPU to the machine. If none can be used, it sets the machine's `no_gpu_reason`. */
void gx_cuda_add_devices(GxMachine *machine);

/* Returns the N of cuda:N. */
int gx_cuda_ordinal(const char *id);
