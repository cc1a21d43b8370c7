/* Finding the CUDA devices. No context is made, so this is safe in the long-lived runner. */
#pragma once

#include "core/machine.h"

/* Adds every GPU to the machine, and says there why none can be used, if none can. */
void gx_cuda_add_devices(GxMachine *machine);

/* The N of cuda:N. */
int gx_cuda_ordinal(const char *id);
