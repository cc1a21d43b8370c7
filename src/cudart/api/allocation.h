/* What the calls that allocate and free memory share. */
#pragma once

#include "cudart/base/call.h"
#include "cudart/memory/allocations.h"

/* Makes an allocation like `model`, with the call's name and line, and stores its address. An empty
 * one is NULL. Returns the call's result. */
cudaError_t gx_allocate(GxCall *call, void **pointer, GxAllocation model);

/* Returns the allocation that starts at `pointer`, if cudaFree(), or else cudaFreeHost(), may free
 * it. Otherwise it reports a finding, gives the call its error, and returns NULL. */
GxAllocation *gx_find_to_free(GxCall *call, void *pointer, gboolean is_host);
