/* Finds a copy of device memory that a kernel on another stream may still be writing. What a kernel
 * writes is known only from the changes in the first few pages that its arguments point to. */
#pragma once

#include "cudart/memory/allocations.h"
#include "cudart/streams/saved-work.h"

/* Call the first for each of a launch's pointers, once its allocation is open. Call the second when
 * the launch has ended, before the memory is closed. */
void gx_stream_races_before_kernel(GxAllocation *allocation, const char *address);
void gx_stream_races_after_kernel(GxWorkId work, GxCallSite site, const char *kernel);

/* Reports a running copy that uses these bytes, if nothing orders it after a launch that has
 * changed them. */
void gx_stream_races_check_copy(const GxWorkRun *run, const char *start, gsize bytes);
