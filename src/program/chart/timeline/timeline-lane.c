#include "program/chart/timeline/timeline-lane.h"

#include "program/chart/draw/legend.h"
#include "program/chart/timeline/timeline-text.h"

#include <math.h>

#define LABEL_SCALE 0.82
#define LABEL_EMS 1.2
#define MARKER_EMS 0.85
/* A bar fills its row up to this height, and beyond that takes BAR_SHARE of it. */
#define FULL_BAR_EMS 2.4
#define BAR_SHARE 0.45
/* A narrower event shares a column with its neighbours. */
#define LEAST_BAR_EMS 0.14
#define CALL_ALPHA 0.65 /* so that the GPUs' work stands out */
#define LEAST_STIPPLE_EMS 0.7
/* A row with more events in view gets no labels but for its wide bars. */
#define MAX_NARROW_LABELS 24
#define MAX_LABELS 60

/* The narrow events that start in one column, LEAST_BAR_EMS wide. */
typedef struct {
    double ms[GX_N_SPAN_KINDS];
    guint count;
    guint32 kinds; /* a bit for each GxSpanKind */
    const GxTimelineSpan *last;
    gboolean is_marked;
} Column;

typedef struct {
    const GxExecEvent *event;
    GxRect bar;
} Bar;

static gboolean has_labels_above(const GxTimelineLane *lane, const GxCanvas *canvas)
{
    return lane->plot.rect.height >= (LABEL_EMS + 0.8) * canvas->em;
}

/* Kernels are taller than copies and calls. All stand on one line. */
static GxRect band_of(const GxTimelineLane *lane, const GxCanvas *canvas, GxSpanKind kind)
{
    GxRect row = lane->plot.rect;
    double above = has_labels_above(lane, canvas) ? LABEL_EMS * canvas->em : 0,
           full = MIN(0.84 * (row.height - above),
                      MAX(FULL_BAR_EMS * canvas->em, BAR_SHARE * row.height)),
           height = kind == GX_SPAN_KERNEL ? full : 0.72 * full;
    return (GxRect){row.x, row.y + (row.height + above + full) / 2 - height, row.width, height};
}

GxRect gx_timeline_lane_bar(const GxTimelineLane *lane, const GxCanvas *canvas,
                            const GxExecEvent *event)
{
    GxRect bar = band_of(lane, canvas, gx_span_kind_of(event));
    double left = bar.x - canvas->em, right = bar.x + bar.width + canvas->em;
    bar.x = fmin(fmax(gx_plot_x(&lane->plot, event->start_ms), left), right);
    bar.width = fmax(fmin(gx_plot_x(&lane->plot, event->end_ms), right) - bar.x,
                     LEAST_BAR_EMS * canvas->em);
    return bar;
}

static guint32 colour_of(const GxCanvas *canvas, GxSpanKind kind)
{
    return canvas->palette->series[gx_span_kind_pen(kind).colour];
}

static gboolean is_marked(const GxTimelineLane *lane, const GxTimelineSpan *span)
{
    const GxExecReport *report = lane->timeline->report;
    return lane->marked_line > 0 && GX_EVENT_AT(report, span->event)->line == lane->marked_line &&
           gx_timeline_event_is_in_first_source(report, GX_EVENT_AT(report, span->event));
}

/* Adds the path of the highlight behind an event. One fill for all keeps overlaps even. */
static void add_mark(const GxTimelineLane *lane, GxCanvas *canvas, double x, double width)
{
    double pad = 0.15 * canvas->em;
    cairo_rectangle(canvas->cr, x - pad, lane->plot.rect.y, width + 2 * pad,
                    lane->plot.rect.height);
}

/* Sorts the events in view into bars and columns. An event that is alone in its column is a bar. */
static void gather(const GxTimelineLane *lane, GxCanvas *canvas, GArray *bars, GArray *columns)
{
    const GxAxis *axis = lane->plot.x;
    double column_ms = (axis->high - axis->low) / columns->len;
    g_autoptr(GPtrArray) spans = g_ptr_array_new();
    const GxTimelineSpan *end = NULL;
    for (const GxTimelineSpan *span =
             gx_timeline_row_find(lane->row, (GxTimeRange){axis->low, axis->high}, &end);
         span != end; span++) {
        if (span->end_ms < axis->low)
            continue;
        if (span->end_ms - span->start_ms >= column_ms) {
            g_ptr_array_add(spans, (gpointer)span);
            continue;
        }
        double place = (span->start_ms - axis->low) / column_ms;
        Column *column = &g_array_index(columns, Column, (guint)CLAMP(place, 0, columns->len - 1));
        column->ms[span->kind] += span->end_ms - span->start_ms;
        column->kinds |= 1U << span->kind;
        column->count++;
        column->last = span;
        column->is_marked = column->is_marked || is_marked(lane, span);
    }
    GX_FOR_ALL (Column, column, columns)
        if (column->count == 1)
            g_ptr_array_add(spans, (gpointer)column->last);
    GX_FOR_PTRS (const GxTimelineSpan, span, spans) {
        const GxExecEvent *event = GX_EVENT_AT(lane->timeline->report, span->event);
        Bar bar = {event, gx_timeline_lane_bar(lane, canvas, event)};
        g_array_append_val(bars, bar);
        if (is_marked(lane, span))
            add_mark(lane, canvas, bar.bar.x, bar.bar.width);
    }
}

/* A column of several events is pale, and is filled for the share of its time that they take. */
static void draw_column(const GxTimelineLane *lane, GxCanvas *canvas, const Column *column,
                        double x, double width, double column_ms)
{
    GxSpanKind tallest = column->kinds & 1U << GX_SPAN_KERNEL ? GX_SPAN_KERNEL : column->last->kind;
    GxRect rect = band_of(lane, canvas, tallest);
    rect.x = x;
    rect.width = width;
    gx_canvas_fill(canvas, rect, colour_of(canvas, tallest), 1.3 * GX_PALE_ALPHA);
    double total = 0, bottom = rect.y + rect.height, full = rect.height;
    for (GxSpanKind kind = 0; kind < GX_N_SPAN_KINDS; kind++)
        total += column->ms[kind];
    for (GxSpanKind kind = 0; kind < GX_N_SPAN_KINDS; kind++) {
        if (column->ms[kind] <= 0)
            continue;
        rect.height = full * column->ms[kind] / MAX(total, column_ms);
        rect.y = bottom -= rect.height;
        gx_canvas_fill(canvas, rect, colour_of(canvas, kind), 1);
    }
}

/* A gap in the paper's colour parts a bar from the next. */
static void draw_bar(GxCanvas *canvas, const Bar *bar)
{
    GxRect rect = bar->bar;
    rect.width -= rect.width > 0.5 * canvas->em ? 0.08 * canvas->em : 0;
    gx_canvas_fill(canvas, rect, colour_of(canvas, gx_span_kind_of(bar->event)),
                   bar->event->kind == GX_EVENT_CALL ? CALL_ALPHA : 1);
    if (bar->event->estimated && rect.width >= LEAST_STIPPLE_EMS * canvas->em)
        gx_canvas_stipple(canvas, rect);
}

/* Kernels come first, and then the wider bars. */
static int compare_importance(gconstpointer first, gconstpointer second)
{
    const Bar *a = first, *b = second;
    int kernels = (b->event->kind == GX_EVENT_KERNEL) - (a->event->kind == GX_EVENT_KERNEL);
    return kernels != 0 ? kernels : (b->bar.width > a->bar.width) - (b->bar.width < a->bar.width);
}

/* Returns the first x from `from` to `to` at which a label of `width` is clear of those in `taken`,
 * an array of GxRect; or NAN. */
static double find_room(const GArray *taken, double from, double to, double width)
{
    for (gboolean has_moved = TRUE; has_moved && from <= to;) {
        has_moved = FALSE;
        GX_FOR_ALL (const GxRect, other, taken) {
            if (from < other->x + other->width && other->x < from + width) {
                from = other->x + other->width;
                has_moved = TRUE;
            }
        }
    }
    return from <= to ? from : NAN;
}

/* A marker, and perhaps a text on either side of it. */
typedef struct {
    double x, width; /* x is NAN if there is no room */
    gboolean has_text, is_text_first;
} LabelPlace;

/* A label's marker lies over its bar. With `may_overhang`, its text may reach beyond the bar. Where
 * the text has no room, the marker stands alone. */
static LabelPlace place_label(const GxTimelineLane *lane, double em, GxRect bar, double text_width,
                              gboolean may_overhang, const GArray *taken)
{
    GxRect plot = lane->plot.rect;
    double marker = MARKER_EMS * em, width = marker + text_width + 0.4 * em,
           right = plot.x + plot.width, bar_right = MIN(bar.x + bar.width, right),
           first = MAX(may_overhang ? MIN(bar.x, bar_right - 0.35 * em) : bar.x + 0.2 * em, plot.x),
           last = may_overhang ? MAX(bar_right - marker, first) : bar_right - marker;
    double x =
        find_room(taken, first, MIN(last, (may_overhang ? right : bar_right) - width), width);
    if (!isnan(x))
        return (LabelPlace){.x = x, .width = width, .has_text = TRUE};
    double back = last + marker - width;
    if (may_overhang && first + width > right && back >= plot.x)
        x = find_room(taken, back, back, width);
    if (!isnan(x))
        return (LabelPlace){.x = x, .width = width, .has_text = TRUE, .is_text_first = TRUE};
    return (LabelPlace){.x = find_room(taken, first, last, marker), .width = marker};
}

static void draw_label(const GxTimelineLane *lane, GxCanvas *canvas, const Bar *bar,
                       gboolean may_overhang, GArray *taken)
{
    gboolean is_above = has_labels_above(lane, canvas);
    GxText text = gx_timeline_event_label(lane->timeline->report, bar->event);
    GxTextStyle style = {LABEL_SCALE, .align_y = 0.5};
    double em = canvas->em, marker = MARKER_EMS * em;
    LabelPlace place =
        place_label(lane, em, bar->bar, gx_canvas_text_width(canvas, text.text, style),
                    may_overhang && is_above, taken);
    if (isnan(place.x) || (!place.has_text && lane->row->is_host))
        return;
    double top = lane->row->is_host ? bar->bar.y : band_of(lane, canvas, GX_SPAN_KERNEL).y,
           y = is_above ? top - 0.52 * LABEL_EMS * em : bar->bar.y + bar->bar.height / 2;
    GxRect box = {place.x, y - 0.5 * em, place.width, em};
    g_array_append_val(taken, box);
    box.x -= 0.1 * em;
    if (!is_above)
        gx_canvas_fill_rounded(canvas, box, 0.2 * em, canvas->palette->paper, 0.9);
    gx_canvas_marker(canvas, gx_span_kind_pen(gx_span_kind_of(bar->event)),
                     place.x + (place.is_text_first ? place.width - marker : 0) + 0.3 * em, y);
    if (place.has_text)
        gx_canvas_text(canvas, text.text, place.x + (place.is_text_first ? 0.15 * em : marker), y,
                       style);
}

static void draw_labels(const GxTimelineLane *lane, GxCanvas *canvas, GArray *bars,
                        gboolean is_crowded)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(GxRect));
    if (lane->plot.rect.height < LABEL_EMS * canvas->em)
        return;
    g_array_sort(bars, compare_importance);
    GX_FOR_ALL (const Bar, bar, bars)
        if (taken->len < MAX_LABELS && (!is_crowded || bar->bar.width > MARKER_EMS * canvas->em))
            draw_label(lane, canvas, bar, !is_crowded, taken);
}

void gx_timeline_lane_draw(const GxTimelineLane *lane, GxCanvas *canvas)
{
    GxRect rect = lane->plot.rect;
    guint n_columns = (guint)MAX(rect.width / (LEAST_BAR_EMS * canvas->em), 1), n_gathered = 0;
    double width = rect.width / n_columns;
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar)),
                      columns = g_array_new(FALSE, TRUE, sizeof(Column));
    g_array_set_size(columns, n_columns);
    gx_canvas_clip(canvas, rect);
    gather(lane, canvas, bars, columns);
    for (guint i = 0; i < n_columns; i++)
        if (g_array_index(columns, Column, i).is_marked)
            add_mark(lane, canvas, rect.x + i * width, width);
    gx_canvas_colour(canvas, canvas->palette->series[GX_BLUE], 0.2);
    cairo_fill(canvas->cr);

    /* The narrow bars come after the wide ones, which therefore do not cover them. */
    GX_FOR_ALL (const Bar, bar, bars)
        draw_bar(canvas, bar);
    for (guint i = 0; i < n_columns; i++) {
        const Column *column = &g_array_index(columns, Column, i);
        /* Whole units leave no seams between the columns. */
        double left = round(rect.x + i * width), right = round(rect.x + (i + 1) * width);
        n_gathered += column->count > 1;
        if (column->count > 1)
            draw_column(lane, canvas, column, left, right - left,
                        (lane->plot.x->high - lane->plot.x->low) / n_columns);
    }
    cairo_restore(canvas->cr);
    draw_labels(lane, canvas, bars, bars->len + n_gathered > MAX_NARROW_LABELS);
}
