#include "inspect/ledger.h"

#define MAX_REQUESTS 4096
#define MAX_BLOCKS 32768
#define MAX_TOUCHES 60000
#define MAX_WATCHERS 4096
#define TOUCHES_A_THREAD 24
#define THREADS (GX_WARP * GX_WARP)

/* The evenly spaced accesses that one instruction of a thread has made. */
typedef struct {
    guintptr place;
    GxTouch touch;
} Run;

struct GxLedger {
    GxInspection *inspection;
    GxFocus focus;
    GHashTable *worst; /* a line and a kind → 1 + an index into the inspection's `worst` */
    GArray *excesses;  /* gint64: for each of those requests, how far above the least it costs */
    GxTracedBlock block;
    guint watchers;
    guint8 n_runs[THREADS];
    /* Whether the thread has read (bit 0) or written (bit 1) the watched element. */
    guint8 is_watcher[THREADS];
    Run runs[THREADS][TOUCHES_A_THREAD];
};

GxLedger *gx_ledger_new(GxInspection *inspection, const GxFocus *focus)
{
    GxLedger *self = g_new0(GxLedger, 1);
    self->inspection = inspection;
    self->focus = *focus;
    self->worst = g_hash_table_new(NULL, NULL);
    self->excesses = g_array_new(FALSE, FALSE, sizeof(gint64));
    return self;
}

void gx_ledger_free(GxLedger *ledger)
{
    g_hash_table_unref(ledger->worst);
    g_array_unref(ledger->excesses);
    g_free(ledger);
}

void gx_ledger_begin_block(GxLedger *ledger, gint64 block)
{
    gboolean has_room = !ledger->focus.watches && ledger->inspection->touches->len < MAX_TOUCHES;
    ledger->block = (GxTracedBlock){block, has_room || block == ledger->focus.block};
    memset(ledger->n_runs, 0, sizeof ledger->n_runs);
    memset(ledger->is_watcher, 0, sizeof ledger->is_watcher);
}

void gx_ledger_end_block(GxLedger *ledger)
{
    GxInspection *inspection = ledger->inspection;
    for (guint thread = 0; ledger->block.has_touches && thread < THREADS; thread++)
        for (guint i = 0; i < ledger->n_runs[thread]; i++)
            g_array_append_val(inspection->touches, ledger->runs[thread][i].touch);
    if (inspection->blocks->len < MAX_BLOCKS || ledger->block.has_touches)
        g_array_append_val(inspection->blocks, ledger->block);
}

void gx_ledger_add_request(GxLedger *ledger, const GxRequest *request)
{
    GxInspection *inspection = ledger->inspection;
    GxCount count = gx_request_count(request, NULL);
    gx_count_add(&GX_LINE_AT(inspection, request->line)->counts[request->traffic], &count);
    if (request->block == ledger->focus.block && request->warp == ledger->focus.warp &&
        inspection->requests->len < MAX_REQUESTS)
        g_array_append_vals(inspection->requests, request, 1);

    gpointer key = GINT_TO_POINTER(request->line * GX_N_TRAFFICS + request->traffic);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(ledger->worst, key));
    gint64 excess = (count.cost - count.least) * (GX_WARP + 1) + count.lanes;
    if (number == 0) {
        g_array_append_vals(inspection->worst, request, 1);
        g_array_append_val(ledger->excesses, excess);
        g_hash_table_insert(ledger->worst, key, GUINT_TO_POINTER(inspection->worst->len));
    } else if (excess > g_array_index(ledger->excesses, gint64, number - 1)) {
        g_array_index(inspection->worst, GxRequest, number - 1) = *request;
        g_array_index(ledger->excesses, gint64, number - 1) = excess;
    }
}

/* Adds the access to the run if it continues the run's pattern. Returns whether the run now covers
 * it. */
static gboolean extend(GxTouch *run, const GxTouch *touch)
{
    gint64 distance = touch->first - run->first;
    if (distance == 0 || distance == run->step * (run->count - 1))
        return TRUE;
    if (run->count > 1 && distance != run->step * run->count)
        return FALSE;
    run->step = distance / run->count++;
    return TRUE;
}

static void add_run(GxLedger *self, guintptr place, const GxTouch *touch)
{
    Run *runs = self->runs[touch->thread];
    guint8 *count = &self->n_runs[touch->thread];
    for (guint i = *count; i-- > 0;) {
        if (runs[i].place != place || runs[i].touch.array != touch->array)
            continue;
        if (runs[i].touch.count > 0 && extend(&runs[i].touch, touch))
            return;
        break;
    }
    if (*count < TOUCHES_A_THREAD)
        runs[(*count)++] = (Run){place, *touch};
    if (*count == TOUCHES_A_THREAD)
        runs[*count - 1].touch.count = 0;
}

void gx_ledger_add_touch(GxLedger *ledger, guint thread, guintptr place, const GxRegion *region,
                         gsize offset, gsize bytes, gboolean writes)
{
    const GxFocus *focus = &ledger->focus;
    gboolean is_watched = focus->watches && focus->array == region->index;
    ledger->block.busy[thread / GX_WARP] |= 1U << thread % GX_WARP;
    if (!ledger->block.has_touches && !is_watched)
        return;

    gint64 first = (gint64)(offset / region->element_bytes),
           last = (gint64)((offset + bytes - 1) / region->element_bytes);
    GxTouch touch = {ledger->block.block, thread, region->index, writes, first, 0, 1,
                     last - first + 1};
    if (ledger->block.has_touches)
        add_run(ledger, place, &touch);
    if (is_watched && first <= focus->element && focus->element <= last &&
        !(ledger->is_watcher[thread] >> writes & 1) && ledger->watchers++ < MAX_WATCHERS) {
        ledger->is_watcher[thread] |= 1U << writes;
        g_array_append_val(ledger->inspection->touches, touch);
    }
}
