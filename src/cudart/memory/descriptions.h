/* The sentences that several findings about memory share. */
#pragma once

#include "common/util/format.h"
#include "cudart/memory/allocations.h"

/* Returns "line 14", or "line 14 of other.cu" if that is not the file of the finding's `site`. */
GxText gx_describe_line(GxCallSite line, GxCallSite site);

/* Returns the sentences that give an allocation's name, size and line, and the line that freed it
 * if one has. They are for a finding at `site`. */
GxText gx_describe_allocation(GxAllocation *allocation, GxCallSite site);

/* Returns the sentence that names the running thread of a kernel, or its block. */
GxText gx_describe_thread(void);

/* Returns the sentence that says which element or byte outside an allocation is used. `name` may be
 * NULL. */
GxText gx_describe_overrun(const GxAllocation *allocation, const char *name, const void *address,
                           gboolean is_write);

/* Notes that an allocation has failed for lack of memory. The second returns the sentence that
 * names the last to do so, for a finding on a null pointer at `site`; or NULL. The caller frees it.
 */
void gx_note_failed_allocation(const char *function, GxCallSite site);
char *gx_describe_failed_allocation(GxCallSite site);

/* Reports that a function, such as cudaMemcpy(), is given an allocation that has been freed. */
void gx_report_freed_argument(GxAllocation *allocation, GxCallSite site, const char *function);

/* Reports that host code uses device memory. */
void gx_report_host_access(GxAllocation *allocation, GxCallSite site, gboolean is_write);
