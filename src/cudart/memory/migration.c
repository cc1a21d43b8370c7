#include "cudart/memory/migration.h"

#include "cudart/clock/call-log.h"
#include "cudart/memory/device-access.h"

#include <sys/mman.h>

#define N_SAMPLES 16

static guint64 take_sample(const GxAllocation *allocation)
{
    guint64 hash = 1;
    gsize n_words = allocation->bytes / sizeof(guint64);
    for (gsize i = 0; i < N_SAMPLES && n_words > 0; i++)
        hash =
            31 * hash + ((const guint64 *)allocation->start)[(n_words - 1) * i / (N_SAMPLES - 1)];
    return hash;
}

/* Pages that nobody has touched do not exist yet, and need no move. */
static gsize touched_bytes(const GxAllocation *allocation)
{
    char *first = gx_page_floor(allocation->start);
    gsize length = gx_page_ceiling(allocation->start + allocation->bytes) - first;
    gsize n_pages = length / gx_page_bytes(), n_touched = 0;
    g_autofree unsigned char *is_resident = g_malloc(n_pages);
    if (mincore(first, length, is_resident) != 0)
        return allocation->bytes;
    for (gsize i = 0; i < n_pages; i++)
        n_touched += is_resident[i] & 1;
    return MIN(n_touched * gx_page_bytes(), allocation->bytes);
}

static gsize bytes_on_host(GxAllocation *allocation)
{
    if (!allocation->is_on_device)
        return touched_bytes(allocation);
    return take_sample(allocation) != allocation->sample ? allocation->bytes : 0;
}

static void log_move(const GxStream *stream, GxLoggedWorkKind kind, guint flags, gsize bytes)
{
    if (bytes == 0)
        return;
    gx_call_log_work(stream->logged,
                     &(GxLoggedWork){.kind = kind, .flags = flags, .bytes = (double)bytes});
    gx_call_log_work_done();
}

void gx_migration_note_device_write(GxAllocation *allocation)
{
    if (allocation->kind != GX_ALLOCATION_MANAGED)
        return;
    allocation->is_on_device = TRUE;
    allocation->sample = take_sample(allocation);
}

void gx_migration_before_kernel(GxAllocation *allocation, const GxStream *stream)
{
    if (allocation->kind != GX_ALLOCATION_MANAGED)
        return;
    gx_cuda_begin_device_access();
    gx_device_access_open_allocation(allocation);
    log_move(stream, GX_WORK_MIGRATION_TO_DEVICE, 0, bytes_on_host(allocation));
    gx_migration_note_device_write(allocation);
    gx_cuda_end_device_access();
}

void gx_migration_prefetch(GxAllocation *allocation, gsize bytes, gboolean to_device,
                           const GxStream *stream)
{
    if (allocation->kind != GX_ALLOCATION_MANAGED)
        return;
    gx_cuda_begin_device_access();
    gx_device_access_open_allocation(allocation);
    gsize on_host = bytes_on_host(allocation);
    /* Which parts are where is not known, so the prefetch of a part always counts. */
    gsize moved = bytes < allocation->bytes  ? bytes
                  : to_device                ? on_host
                  : allocation->is_on_device ? bytes - on_host
                                             : 0;
    log_move(stream, to_device ? GX_WORK_MIGRATION_TO_DEVICE : GX_WORK_MIGRATION_TO_HOST,
             GX_WORK_IS_PREFETCH, moved);
    if (to_device)
        gx_migration_note_device_write(allocation);
    else
        allocation->is_on_device = FALSE;
    gx_cuda_end_device_access();
}
