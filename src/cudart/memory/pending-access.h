/* Finds host code that uses managed or pinned memory too early: before it has waited for the kernel
 * or the asynchronous copy that uses the same bytes.
 *
 * Such pages are protected while the work is pending. A fault in them is a mistake only if it is at
 * a byte that the work is known to use. That costs time, so only the first few runs of each line
 * are watched, and only the ends of a kernel's large arrays. */
#pragma once

#include "cudart/memory/allocations.h"
#include "cudart/streams/stream.h"

/* Call these just before and after a kernel runs that may write to an allocation, from `address`
 * on. The first takes a copy of the memory, and the second finds the bytes that have changed. */
void gx_pending_before_kernel(GxAllocation *allocation, const void *address);
void gx_pending_after_kernel(GxWorkId work, GxCallSite site, const char *kernel);

/* Notes that an asynchronous copy has read or written this range. */
void gx_pending_add_copy(GxWorkId work, GxCallSite site, const void *start, gsize bytes,
                         gboolean is_target);

/* The first takes the protection off an allocation, for the device's own use. The second puts it
 * back on all, and takes it off for good where the host has waited. */
void gx_pending_lift(const GxAllocation *allocation);
void gx_pending_update(void);

/* Handles a fault of host code within an allocation that the host may use. The instruction at
 * `site` can then be run again. With `can_step`, it may return TRUE: then only that instruction
 * should run before the next gx_pending_update(). */
gboolean gx_pending_handle_fault(GxAllocation *allocation, const char *address, gboolean is_write,
                                 GxCallSite site, gboolean can_step);

/* Checks a range that is about to go to a system call, which cannot use protected pages, and takes
 * the protection off it. `caller` is the return address of the program's call. */
void gx_pending_check_range(const void *start, gsize bytes, gboolean is_write, const void *caller);

/* Returns whether the line looks as if it read memory on purpose while a kernel runs. */
gboolean gx_pending_is_polling_for_kernel(GxCallSite site);
