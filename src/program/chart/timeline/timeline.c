#include "program/chart/timeline/timeline.h"

#include <math.h>

/* The first range leaves out a pause that is longer than this share of it, unless the GPUs work for
 * more than BUSY_SHARE of it. */
#define PAUSE_SHARE 0.5
#define BUSY_SHARE 0.1
#define MAX_PAUSES 8
#define MARGIN_SHARE 0.04
#define LEAST_RANGE_MS 1e-4

#define SPAN_AT(spans, index) (&g_array_index(spans, GxTimelineSpan, index))
#define ROW_AT(self, index) (&g_array_index((self)->rows, GxTimelineRow, index))

GxSpanKind gx_span_kind_of(const GxExecEvent *event)
{
    if (event->kind != GX_EVENT_COPY)
        return event->kind == GX_EVENT_KERNEL ? GX_SPAN_KERNEL : GX_SPAN_CALL;
    return event->direction == GX_COPY_HOST_TO_DEVICE   ? GX_SPAN_UPLOAD
           : event->direction == GX_COPY_DEVICE_TO_HOST ? GX_SPAN_DOWNLOAD
           : event->direction == GX_COPY_SET            ? GX_SPAN_SET
                                                        : GX_SPAN_OTHER_COPY;
}

static guint64 stream_key(guint device, guint stream)
{
    return (guint64)device << 32 | stream;
}

static int compare_keys(gconstpointer a, gconstpointer b)
{
    guint64 first = *(const guint64 *)a, second = *(const guint64 *)b;
    return (first > second) - (first < second);
}

static void add_row(GxTimeline *self, GxTimelineRow row)
{
    row.spans = g_array_new(FALSE, FALSE, sizeof(GxTimelineSpan));
    g_array_append_val(self->rows, row);
}

static void add_stream_rows(GxTimeline *self)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    GX_FOR_ALL (const GxExecEvent, event, self->report->events) {
        guint64 key = stream_key(event->device, event->stream);
        if (event->kind == GX_EVENT_CALL || g_hash_table_contains(seen, &key))
            continue;
        g_hash_table_add(seen, g_memdup2(&key, sizeof key));
        g_array_append_val(keys, key);
    }
    g_array_sort(keys, compare_keys);
    guint n_rows = 0;
    GX_FOR_ALL (const guint64, key, keys) {
        GxTimelineRow *last = ROW_AT(self, self->rows->len - 1);
        guint device = *key >> 32;
        n_rows = last->device == device ? n_rows + 1 : 1;
        self->has_several_gpus |= device > 0;
        if (n_rows > GX_TIMELINE_MAX_STREAM_ROWS)
            last->n_streams++;
        else
            add_row(self, (GxTimelineRow){.device = device, .stream = (guint)*key, .n_streams = 1});
    }
}

guint gx_timeline_row_of(const GxTimeline *self, const GxExecEvent *event)
{
    guint64 key = stream_key(event->device, event->stream);
    guint index = event->kind == GX_EVENT_CALL ? 0 : self->rows->len - 1;
    while (index > 1 && stream_key(ROW_AT(self, index)->device, ROW_AT(self, index)->stream) > key)
        index--;
    return index;
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    double first = ((const GxTimelineSpan *)a)->start_ms,
           second = ((const GxTimelineSpan *)b)->start_ms;
    return (first > second) - (first < second);
}

static void sort_spans(GArray *spans)
{
    g_array_sort(spans, compare_starts);
    double latest = 0;
    GX_FOR_ALL (GxTimelineSpan, span, spans)
        span->latest_end_ms = latest = MAX(latest, span->end_ms);
}

/* A run of spans, from `first` to `last`. */
typedef struct {
    const GxTimelineSpan *first, *last;
} Stretch;

static double busy_ms(Stretch stretch, gboolean *has_kernel)
{
    double sum = 0;
    for (const GxTimelineSpan *span = stretch.first; span <= stretch.last; span++) {
        sum += span->end_ms - span->start_ms;
        *has_kernel |= span->kind == GX_SPAN_KERNEL;
    }
    return sum;
}

/* If one pause takes most of the stretch, returns the side of it with kernels, or else the busier
 * side. Otherwise returns the stretch. */
static Stretch without_longest_pause(Stretch stretch)
{
    const GxTimelineSpan *before = stretch.first;
    double pause = 0, length = stretch.last->latest_end_ms - stretch.first->start_ms;
    for (const GxTimelineSpan *span = stretch.first; span < stretch.last; span++) {
        if (span[1].start_ms - span->latest_end_ms > pause) {
            pause = span[1].start_ms - span->latest_end_ms;
            before = span;
        }
    }
    Stretch left = {stretch.first, before}, right = {before + 1, stretch.last};
    gboolean has_kernel[2] = {FALSE, FALSE};
    double left_ms = busy_ms(left, &has_kernel[0]), right_ms = busy_ms(right, &has_kernel[1]);
    if (pause <= PAUSE_SHARE * length || left_ms + right_ms > BUSY_SHARE * length)
        return stretch;
    return (has_kernel[0] != has_kernel[1] ? has_kernel[0] : left_ms > right_ms) ? left : right;
}

static GxTimeRange choose_work_range(const GxTimeline *self)
{
    g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(GxTimelineSpan));
    for (guint i = 1; i < self->rows->len; i++)
        g_array_append_vals(work, ROW_AT(self, i)->spans->data, ROW_AT(self, i)->spans->len);
    sort_spans(work);
    if (!work->data || work->len == 0 || self->summary.running)
        return (GxTimeRange){0, self->duration_ms};
    Stretch stretch = {SPAN_AT(work, 0), SPAN_AT(work, work->len - 1)};
    for (int i = 0; i < MAX_PAUSES; i++)
        stretch = without_longest_pause(stretch);

    double from = stretch.first->start_ms, to = stretch.last->latest_end_ms;
    const GxExecEvent *call =
        gx_exec_report_find_call(self->report, GX_EVENT_AT(self->report, stretch.first->event));
    if (call && from - call->start_ms < 4 * (to - from))
        from = MIN(from, call->start_ms);
    double margin = MAX(MARGIN_SHARE * (to - from), LEAST_RANGE_MS);
    return (GxTimeRange){MAX(from - margin, 0), MIN(to + margin, self->duration_ms)};
}

GxTimeline *gx_timeline_new(GxExecReport *report)
{
    GxTimeline *self = g_rc_box_new0(GxTimeline);
    self->report = gx_exec_report_ref(report);
    self->summary = gx_exec_summary_of(report);
    self->n_events = report->events->len;
    self->duration_ms = MAX(report->duration_ms, LEAST_RANGE_MS);
    self->rows = g_array_new(FALSE, FALSE, sizeof(GxTimelineRow));
    add_row(self, (GxTimelineRow){.is_host = TRUE});
    add_stream_rows(self);
    for (guint i = 0; i < self->n_events; i++) {
        const GxExecEvent *event = GX_EVENT_AT(report, i);
        GxTimelineSpan span = {.start_ms = event->start_ms,
                               .end_ms = event->end_ms,
                               .event = i,
                               .kind = gx_span_kind_of(event)};
        g_array_append_val(ROW_AT(self, gx_timeline_row_of(self, event))->spans, span);
        self->has_kind[span.kind] = TRUE;
        self->duration_ms = MAX(self->duration_ms, span.end_ms);
    }
    GX_FOR_ALL (GxTimelineRow, row, self->rows)
        sort_spans(row->spans);
    self->work_range = choose_work_range(self);
    return self;
}

GxTimeline *gx_timeline_ref(GxTimeline *self)
{
    return g_rc_box_acquire(self);
}

static void clear(gpointer timeline)
{
    GxTimeline *self = timeline;
    GX_FOR_ALL (GxTimelineRow, row, self->rows)
        g_array_unref(row->spans);
    g_array_unref(self->rows);
    gx_exec_report_unref(self->report);
}

void gx_timeline_unref(GxTimeline *self)
{
    g_rc_box_release_full(self, clear);
}

/* Returns how many spans have wholly ended before a time or, without `by_end`, start by then. */
static guint count_before(const GArray *spans, double ms, gboolean by_end)
{
    guint low = 0, high = spans->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const GxTimelineSpan *span = SPAN_AT(spans, middle);
        if (by_end ? span->latest_end_ms < ms : span->start_ms <= ms)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const GxTimelineSpan *gx_timeline_row_find(const GxTimelineRow *row, GxTimeRange range,
                                           const GxTimelineSpan **end)
{
    if (row->spans->len == 0)
        return *end = NULL;
    *end = SPAN_AT(row->spans, count_before(row->spans, range.to_ms, FALSE));
    return SPAN_AT(row->spans, count_before(row->spans, range.from_ms, TRUE));
}

guint gx_timeline_row_pick(const GxTimelineRow *row, double ms, double slack_ms)
{
    const GxTimelineSpan *end = NULL;
    guint best = GX_NO_EVENT;
    double least = INFINITY;
    for (const GxTimelineSpan *span =
             gx_timeline_row_find(row, (GxTimeRange){ms - slack_ms, ms + slack_ms}, &end);
         span != end; span++) {
        double distance = fmax(fmax(span->start_ms - ms, ms - span->end_ms), 0),
               cost = distance + (span->end_ms - span->start_ms > slack_ms ? slack_ms : 0);
        if (distance <= slack_ms && cost < least) {
            least = cost;
            best = span->event;
        }
    }
    return best;
}

static gboolean precedes(const GxTimeline *self, guint a, guint b)
{
    double first = GX_EVENT_AT(self->report, a)->start_ms,
           second = GX_EVENT_AT(self->report, b)->start_ms;
    return first < second || (first == second && a < b);
}

guint gx_timeline_step(const GxTimeline *self, guint event, gboolean is_backwards,
                       gboolean only_kernels)
{
    guint best = GX_NO_EVENT;
    for (guint i = 0; i < self->n_events; i++)
        if (i != event &&
            (!only_kernels || GX_EVENT_AT(self->report, i)->kind == GX_EVENT_KERNEL) &&
            (event == GX_NO_EVENT || precedes(self, i, event) == is_backwards) &&
            (best == GX_NO_EVENT || precedes(self, best, i) == is_backwards))
            best = i;
    return best;
}

GxTimeRange gx_timeline_range_of(const GxTimeline *self, GxZoom zoom)
{
    zoom = gx_zoom_normalise(zoom);
    return (GxTimeRange){zoom.left * self->duration_ms, zoom.right * self->duration_ms};
}

GxZoom gx_timeline_zoom_to(const GxTimeline *self, GxTimeRange range)
{
    double width = CLAMP((range.to_ms - range.from_ms) / self->duration_ms, GX_DEEPEST_ZOOM, 1),
           left = CLAMP(range.from_ms / self->duration_ms, 0, 1 - width);
    return (GxZoom){.left = left, .right = left + width};
}
