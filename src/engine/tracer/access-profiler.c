#include "engine/tracer/access-profiler.h"

#define MAX_REQUESTS 4096
#define MAX_BLOCKS 32768
#define MAX_ACCESSES 60000
#define MAX_WATCHERS 4096
#define RUNS_PER_THREAD 24

/* The evenly spaced accesses that one instruction of a thread has made. */
typedef struct {
    guintptr pc;
    GxThreadAccess access;
} Run;

/* The costliest request so far of one line and kind. */
typedef struct {
    guint number;  /* 1 + its index in the inspection's `worst`, or 0 if there is none yet */
    gint64 excess; /* its cost above the least; among equals, more active lanes count as worse */
} Worst;

struct GxAccessProfiler {
    GxInspection *inspection;
    GxTraceOptions options;
    GArray *worst; /* Worst, by line and then by kind */
    GxTracedBlock block;
    guint watchers; /* how many accesses to the watched element have been seen */
    guint8 n_runs[GX_MAX_THREADS];
    /* Whether the thread has read (bit 0) or written (bit 1) the watched element. */
    guint8 is_watcher[GX_MAX_THREADS];
    Run runs[GX_MAX_THREADS][RUNS_PER_THREAD];
};

GxAccessProfiler *gx_access_profiler_new(GxInspection *inspection, const GxTraceOptions *options)
{
    GxAccessProfiler *self = g_new0(GxAccessProfiler, 1);
    self->inspection = inspection;
    self->options = *options;
    self->worst = g_array_new(FALSE, TRUE, sizeof(Worst));
    return self;
}

void gx_access_profiler_free(GxAccessProfiler *profiler)
{
    g_array_unref(profiler->worst);
    g_free(profiler);
}

void gx_access_profiler_begin_block(GxAccessProfiler *profiler, gint64 block)
{
    gboolean has_room =
        !profiler->options.watches && profiler->inspection->thread_accesses->len < MAX_ACCESSES;
    profiler->block = (GxTracedBlock){block, has_room || block == profiler->options.block};
    profiler->inspection->blocks_traced++;
    memset(profiler->n_runs, 0, sizeof profiler->n_runs);
    memset(profiler->is_watcher, 0, sizeof profiler->is_watcher);
}

void gx_access_profiler_end_block(GxAccessProfiler *profiler, gboolean is_cut)
{
    GxInspection *inspection = profiler->inspection;
    inspection->blocks_cut += is_cut;
    for (guint thread = 0; profiler->block.has_accesses && thread < GX_MAX_THREADS; thread++)
        for (guint i = 0; i < profiler->n_runs[thread]; i++)
            g_array_append_val(inspection->thread_accesses, profiler->runs[thread][i].access);
    if (inspection->blocks->len < MAX_BLOCKS || profiler->block.has_accesses)
        g_array_append_val(inspection->blocks, profiler->block);
}

void gx_access_profiler_add_request(GxAccessProfiler *profiler, const GxMemoryRequest *request)
{
    GxInspection *inspection = profiler->inspection;
    GxAccessStats count = gx_memory_request_count(request, NULL);
    gx_access_stats_add(&GX_LINE_AT(inspection, request->line)->counts[request->kind], &count);
    if (request->block == profiler->options.block && request->warp == profiler->options.warp &&
        inspection->requests->len < MAX_REQUESTS)
        g_array_append_vals(inspection->requests, request, 1);

    guint key = request->line * GX_N_ACCESS_KINDS + request->kind;
    if (key >= profiler->worst->len)
        g_array_set_size(profiler->worst, key + 1);
    Worst *worst = &g_array_index(profiler->worst, Worst, key);
    gint64 excess = (count.cost - count.least) * (GX_WARP + 1) + count.lanes;
    if (worst->number == 0) {
        g_array_append_vals(inspection->worst, request, 1);
        *worst = (Worst){.number = inspection->worst->len, .excess = excess};
    } else if (excess > worst->excess) {
        g_array_index(inspection->worst, GxMemoryRequest, worst->number - 1) = *request;
        worst->excess = excess;
    }
}

/* Adds the access to the run if it continues the run's pattern. Returns whether the run now covers
 * it. */
static gboolean extend(GxThreadAccess *run, const GxThreadAccess *access)
{
    gint64 distance = access->first - run->first;
    if (distance == 0 || distance == run->step * (run->count - 1))
        return TRUE;
    if (run->count > 1 && distance != run->step * run->count)
        return FALSE;
    run->step = distance / run->count++;
    return TRUE;
}

/* Extends the instruction's latest run, or else starts a new one. A thread's last free run is given
 * a count of 0, to say that more were left out. */
static void add_run(GxAccessProfiler *self, guintptr pc, const GxThreadAccess *access)
{
    Run *runs = self->runs[access->thread];
    guint8 *count = &self->n_runs[access->thread];
    for (guint i = *count; i-- > 0;) {
        if (runs[i].pc != pc || runs[i].access.array != access->array)
            continue;
        if (runs[i].access.count > 0 && extend(&runs[i].access, access))
            return;
        break;
    }
    if (*count < RUNS_PER_THREAD)
        runs[(*count)++] = (Run){pc, *access};
    if (*count == RUNS_PER_THREAD)
        runs[*count - 1].access.count = 0;
}

void gx_access_profiler_add_access(GxAccessProfiler *profiler, const GxLaneAccess *access,
                                   gsize bytes, guintptr pc)
{
    const GxTraceOptions *options = &profiler->options;
    const GxMemoryRegion *region = access->region;
    guint thread = access->thread, writes = (access->flags & GX_ACCESS_WRITES) != 0;
    gboolean is_watched = options->watches && options->array == region->index;
    profiler->block.busy[thread / GX_WARP] |= 1U << thread % GX_WARP;
    if (!profiler->block.has_accesses && !is_watched)
        return;

    gint64 first = (gint64)(access->offset / region->element_bytes),
           last = (gint64)((access->offset + bytes - 1) / region->element_bytes);
    GxThreadAccess elements = {
        profiler->block.block,    thread, region->index, writes, .first = first, .count = 1,
        .width = last - first + 1};
    if (profiler->block.has_accesses)
        add_run(profiler, pc, &elements);
    if (is_watched && first <= options->element && options->element <= last &&
        !(profiler->is_watcher[thread] >> writes & 1) && profiler->watchers++ < MAX_WATCHERS) {
        profiler->is_watcher[thread] |= 1U << writes;
        g_array_append_val(profiler->inspection->thread_accesses, elements);
    }
}
