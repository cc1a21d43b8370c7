/* What host code sees of the program's device variables.
 *
 * For a `__device__` or `__constant__` variable it has a copy of its own, which starts at zero, as
 * with nvcc. The copy's pages are closed, so that using its value is found. A `__managed__`
 * variable is the same on both sides, but must not be used before the kernel that changes it has
 * been waited for. This file defines gx_cuda_host_copy() and gx_cuda_use_managed(). */
#pragma once

#include "cudart/memory/allocations.h"
#include "cudart/streams/stream.h"

/* Returns the variable whose host copy has this address, or NULL. With `is_start`, the address must
 * be the copy's first. */
GxAllocation *gx_host_copy_variable(const void *address, gboolean is_start);

/* Call it when the line at `site` uses the value at an address. If that is in a host copy, it
 * reports the mistake, opens the copy, and returns TRUE. */
gboolean gx_host_copy_use(const void *address, gboolean is_write, GxCallSite site);

/* Has the changes to a `__managed__` variable watched. */
void gx_managed_variables_add(GxAllocation *variable);

/* Call these just before and after a kernel whose changes are to be watched. */
void gx_managed_variables_before_kernel(void);
void gx_managed_variables_after_kernel(GxWorkId work, GxCallSite site, const char *kernel);
