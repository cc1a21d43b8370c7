#include "cudart/memory/stream-races.h"

#include "common/util/for-each.h"
#include "cudart/base/findings.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/pending-access.h"
#include "cudart/memory/source-text.h"

#include <glib/gi18n.h>

#define COMPARED_BYTES ((gsize)16 << 10)

/* What a part of an allocation held before the running kernel. */
typedef struct {
    GxAllocation *allocation;
    const char *start;
    char *before;
    gsize bytes;
} Part;

static GArray *parts;

void gx_stream_races_before_kernel(GxAllocation *allocation, const char *address)
{
    if (allocation->kind != GX_ALLOCATION_DEVICE)
        return;
    if (!parts)
        parts = g_array_new(FALSE, FALSE, sizeof(Part));
    gsize bytes = MIN(COMPARED_BYTES, allocation->bytes - (address - allocation->start));
    Part part = {allocation, address, g_memdup2(address, bytes), bytes};
    g_array_append_val(parts, part);
}

static void note_changes(const Part *part, GxKernelWrite write)
{
    /* The kernel may have freed it. */
    if (gx_allocation_at(part->start) != part->allocation ||
        memcmp(part->start, part->before, part->bytes) == 0)
        return;
    for (gsize i = 0; i < part->bytes; i++) {
        if (part->start[i] != part->before[i]) {
            write.last = part->start + i;
            write.first = write.first ? write.first : write.last;
        }
    }
    part->allocation->last_write = write;
}

void gx_stream_races_after_kernel(GxWorkId work, GxCallSite site, const char *kernel)
{
    if (!parts)
        return;
    GX_FOR_ALL (Part, part, parts) {
        note_changes(part, (GxKernelWrite){.work = work, .site = site, .kernel = kernel});
        g_free(part->before);
    }
    g_array_set_size(parts, 0);
}

void gx_stream_races_check_copy(const GxWorkRun *run, const char *start, gsize bytes)
{
    GX_LOCK_MEMORY();
    GxAllocation *allocation = gx_allocation_at(start);
    const GxKernelWrite *write = allocation ? &allocation->last_write : NULL;
    if (!write || run->is_from_kernel || !gx_work_is_pending(write->work) ||
        write->work.stream->gpu != run->stream->gpu ||
        gx_work_set_has(gx_stream_earlier_work(run->stream), write->work) ||
        ((gsize)(write->first - start) >= bytes && (gsize)(write->last - start) >= bytes))
        return;
    /* A library's own copies need not be on the stream that NVIDIA's would use. */
    if (!gx_source_line_matches(run->site, "cudaMemcpy") ||
        gx_pending_is_polling_for_kernel(run->site))
        return;
    gx_report_finding(GX_FINDING_UNSYNCHRONIZED_ACCESS, run->site,
                      _("This copy uses memory that the kernel “%s” writes, but its launch on %s "
                        "is in another stream. %s On a GPU the copy may come first. Use one stream "
                        "for both, or wait with cudaStreamWaitEvent() or cudaStreamSynchronize()."),
                      write->kernel, gx_describe_line(write->site, run->site).text,
                      gx_describe_allocation(allocation, run->site).text);
}
