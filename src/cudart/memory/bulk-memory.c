#include "cudart/memory/bulk-memory.h"

#include "engine/host/cpu-info.h"

/* A thread is started for at least so many bytes. A few cores use all of the memory's bandwidth. */
#define THREAD_BYTES ((gsize)4 << 20)
#define MAX_THREADS 32

/* A part of a copy or a fill. Its bytes are counted through the rows, without their padding. */
typedef struct {
    const GxRows *to, *from; /* `from` is NULL for a fill */
    guint32 value;
    unsigned value_bytes;
    const GxBulkExtent *extent;
    GxCallSite site;
    gsize first, end;
} Part;

static _Thread_local GxCallSite current_site;

GxCallSite gx_bulk_memory_site(void)
{
    return current_site;
}

gsize gx_rows_span(const GxRows *rows, const GxBulkExtent *extent)
{
    gsize down = 0, back = 0, span = 0;
    return g_size_checked_mul(&down, rows->pitch, extent->height - 1) &&
                   g_size_checked_mul(&back, rows->slice_pitch, extent->depth - 1) &&
                   g_size_checked_add(&span, down, back) &&
                   g_size_checked_add(&span, span, extent->width)
               ? span
               : G_MAXSIZE;
}

static char *address_of(const GxRows *rows, const GxBulkExtent *extent, gsize byte)
{
    gsize row = byte / extent->width;
    return rows->start + row / extent->height * rows->slice_pitch +
           row % extent->height * rows->pitch + byte % extent->width;
}

static gpointer do_part(gpointer data)
{
    const Part *part = data;
    const GxBulkExtent *extent = part->extent;
    current_site = part->site;
    for (gsize at = part->first, bytes = 0; at < part->end; at += bytes) {
        char *to = address_of(part->to, extent, at);
        bytes = MIN(extent->width - at % extent->width, part->end - at);
        if (part->from)
            memmove(to, address_of(part->from, extent, at), bytes);
        else if (part->value_bytes == 1)
            memset(to, (int)part->value, bytes);
        else
            for (gsize i = 0; i < bytes; i++)
                to[i] = (char)(part->value >> (at + i) % part->value_bytes * 8);
    }
    current_site = (GxCallSite){0};
    return NULL;
}

/* The threads last only as long as the work. Idle ones of OpenMP would spin, on the cores that the
 * next kernel needs. */
static void do_in_parts(Part whole, gboolean can_split)
{
    static gsize n_cores;
    gsize bytes = whole.extent->width * whole.extent->height * whole.extent->depth;
    gsize n_parts = can_split ? CLAMP(bytes / THREAD_BYTES, 1, MAX_THREADS) : 1;
    if (n_parts > 1 && n_cores == 0)
        n_cores = gx_cpu_threads();
    n_parts = MIN(n_parts, MAX(n_cores, 1));

    Part parts[MAX_THREADS];
    GThread *threads[MAX_THREADS];
    for (gsize i = n_parts; i-- > 0;) {
        parts[i] = whole;
        parts[i].first = bytes / n_parts * i;
        parts[i].end = i + 1 == n_parts ? bytes : bytes / n_parts * (i + 1);
        threads[i] = i > 0 ? g_thread_try_new("copy", do_part, &parts[i], NULL) : NULL;
        if (!threads[i])
            do_part(&parts[i]);
    }
    for (gsize i = 0; i < n_parts; i++)
        if (threads[i])
            g_thread_join(threads[i]);
}

void gx_bulk_copy(const GxRows *to, const GxRows *from, const GxBulkExtent *extent, GxCallSite site)
{
    gboolean overlaps = (guintptr)to->start - (guintptr)from->start < gx_rows_span(from, extent) ||
                        (guintptr)from->start - (guintptr)to->start < gx_rows_span(to, extent);
    do_in_parts((Part){.to = to, .from = from, .extent = extent, .site = site}, !overlaps);
}

void gx_bulk_fill(const GxRows *to, guint32 value, unsigned value_bytes, const GxBulkExtent *extent,
                  GxCallSite site)
{
    Part whole = {
        .to = to, .value = value, .value_bytes = value_bytes, .extent = extent, .site = site};
    do_in_parts(whole, TRUE);
}
