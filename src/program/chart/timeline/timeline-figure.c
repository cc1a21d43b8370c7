#include "program/chart/timeline/timeline-figure.h"

#include "program/chart/draw/hint.h"
#include "program/chart/timeline/timeline-lane.h"
#include "program/chart/timeline/timeline-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROW_TITLE_SCALE 0.88
#define MAX_ROW_EMS 14
#define RELATIVE_FACTOR 10
#define OVERVIEW_EMS 1.3
#define POINTER_SLACK_EMS 0.3
/* A graph's launch may issue thousands of kernels. */
#define MAX_LINKS 64

typedef struct {
    GxTimeline *timeline;
    guint selected, marked_line;
    guint call;   /* the selected event, or the call that issued it; or GX_NO_EVENT */
    GArray *work; /* guint: the selected event, or what it issued */
} Chart;

static void free_chart(gpointer data)
{
    Chart *chart = data;
    gx_timeline_unref(chart->timeline);
    g_array_unref(chart->work);
    g_free(chart);
}

static GxTimelineLane lane_at(const Chart *chart, const GxCanvas *canvas, const GxPlot *plot,
                              guint index)
{
    const GArray *rows = chart->timeline->rows;
    GxTimelineLane lane = {.timeline = chart->timeline,
                           .row = &g_array_index(rows, GxTimelineRow, index),
                           .plot = *plot,
                           .marked_line = canvas->is_export ? 0 : chart->marked_line};
    lane.plot.rect.height /= rows->len;
    lane.plot.rect.y += index * lane.plot.rect.height;
    return lane;
}

static double measure_row_titles(const Chart *chart, GxCanvas *canvas, double limit)
{
    double width = 0;
    GX_FOR_ALL (const GxTimelineRow, row, chart->timeline->rows)
        width = MAX(width,
                    gx_canvas_text_width(canvas, gx_timeline_row_title(chart->timeline, row).text,
                                         (GxTextStyle){ROW_TITLE_SCALE}));
    return MIN(width + 1, limit);
}

/* Where the rows are thinner than a line of text, only some have their titles. */
static void draw_row_titles(const Chart *chart, GxCanvas *canvas, const GxPlot *plot, double width,
                            GxHint *hint)
{
    double em = canvas->em, height = plot->rect.height / chart->timeline->rows->len,
           scale = CLAMP(height / (1.15 * em), 0.65, ROW_TITLE_SCALE);
    guint stride = (guint)ceil(1.15 * scale * em / height - 1e-6);
    for (guint i = 0; i < chart->timeline->rows->len; i += stride) {
        GxTimelineLane lane = lane_at(chart, canvas, plot, i);
        GxRect place =
            gx_canvas_text(canvas, gx_timeline_row_title(chart->timeline, lane.row).text,
                           plot->rect.x - 0.5 * em, lane.plot.rect.y + height / 2,
                           (GxTextStyle){scale, .align_x = 1, .align_y = 0.5, .max_width = width,
                                         .max_lines = height > 2.2 * em ? 2 : 1});
        gx_hint_offer(hint, canvas, place,
                      lane.row->is_host ? C_("row of a timeline", "Host") : _("Stream"),
                      gx_timeline_row_meaning(lane.row));
    }
}

static GxRect outline_event(const Chart *chart, GxCanvas *canvas, const GxPlot *plot, guint index)
{
    const GxExecEvent *event = GX_EVENT_AT(chart->timeline->report, index);
    GxTimelineLane lane = lane_at(chart, canvas, plot, gx_timeline_row_of(chart->timeline, event));
    GxRect bar = gx_timeline_lane_bar(&lane, canvas, event);
    double pad = 0.08 * canvas->em;
    cairo_rectangle(canvas->cr, bar.x - pad, bar.y - pad, bar.width + 2 * pad,
                    bar.height + 2 * pad);
    gx_canvas_stroke(canvas, canvas->palette->ink, 1,
                     (index == chart->selected ? 0.15 : 0.07) * canvas->em * canvas->weight);
    return bar;
}

/* A line leads from the start of the call to the start of each piece of its work. */
static void draw_selection(const Chart *chart, GxCanvas *canvas, const GxPlot *plot)
{
    gx_canvas_clip(canvas, plot->rect);
    gboolean has_call = chart->call != GX_NO_EVENT;
    GxRect call = has_call ? outline_event(chart, canvas, plot, chart->call) : (GxRect){0};
    GX_FOR_ALL (const guint, index, chart->work) {
        GxRect work = outline_event(chart, canvas, plot, *index);
        if (!has_call)
            continue;
        double from = call.y + call.height, bend = from + 0.3 * canvas->em;
        cairo_move_to(canvas->cr, call.x, from);
        cairo_line_to(canvas->cr, call.x, bend);
        cairo_line_to(canvas->cr, work.x, bend);
        cairo_line_to(canvas->cr, work.x, work.y);
        gx_canvas_stroke(canvas, canvas->palette->ink, 0.8, 0.08 * canvas->em * canvas->weight);
    }
    cairo_restore(canvas->cr);
}

/* A strip for the whole run, with the GPUs' work and a frame around the part that is shown. */
static void draw_overview(const Chart *chart, GxCanvas *canvas, GxRect strip, const GxAxis *axis)
{
    const GxTimeline *timeline = chart->timeline;
    gx_canvas_fill(canvas, strip, canvas->palette->grid, 1);
    int n_columns = (int)MAX(strip.width / 2, 1);
    double column_ms = timeline->duration_ms / n_columns, width = strip.width / n_columns;
    for (int i = 0; i < n_columns; i++) {
        GX_FOR_ALL (const GxTimelineRow, row, timeline->rows) {
            const GxTimelineSpan *end = NULL;
            GxTimeRange range = {i * column_ms, (i + 1) * column_ms};
            if (row->is_host || gx_timeline_row_find(row, range, &end) == end)
                continue;
            cairo_rectangle(canvas->cr, strip.x + i * width, strip.y, width, strip.height);
            break;
        }
    }
    gx_canvas_colour(canvas, canvas->palette->axis, 1);
    cairo_fill(canvas->cr);
    double pad = 0.14 * canvas->em, scale = strip.width / timeline->duration_ms;
    cairo_rectangle(canvas->cr, strip.x + axis->low * scale - pad, strip.y - pad,
                    (axis->high - axis->low) * scale + 2 * pad, strip.height + 2 * pad);
    gx_canvas_stroke(canvas, canvas->palette->ink, 1, 0.08 * canvas->em);
}

static GxText describe_axis(const GxTimeline *timeline, GxTimeRange range)
{
    if (range.to_ms - range.from_ms >= timeline->duration_ms)
        return gx_text("%s", _("Time since the program started"));
    guint n_outside = 0;
    GX_FOR_ALL (const GxTimelineRow, row, timeline->rows) {
        const GxTimelineSpan *end = NULL, *first = gx_timeline_row_find(row, range, &end);
        n_outside += row->is_host ? 0 : row->spans->len - (guint)(end - first);
    }
    GxText shown = gx_format_duration(range.to_ms - range.from_ms),
           whole = gx_format_duration(timeline->duration_ms);
    if (n_outside == 0)
        /* Translators: both %s are durations, as in "20 µs of the program’s 3 s". */
        return gx_text(_("%s of the program’s %s, with all of the GPU’s work"), shown.text,
                       whole.text);
    /* Translators: the first two %s are durations, as in "20 µs of the program’s 3 s". The third is
     * a number. */
    return gx_text(ngettext("%s of the program’s %s; %s copy or kernel is outside this range",
                            "%s of the program’s %s; %s copies or kernels are outside this range",
                            n_outside),
                   shown.text, whole.text, gx_format_count(n_outside).text);
}

/* Times that are far from the start would differ only in their last digits. The ticks then count
 * from the left edge. */
static void shorten_ticks(GxAxis *axis, double room)
{
    if (axis->low < RELATIVE_FACTOR * (axis->high - axis->low))
        return;
    GxAxis relative;
    gx_axis_init_linear_time(&relative, axis->high - axis->low, room);
    axis->n_ticks = 0;
    for (const GxTick *tick = relative.ticks; tick < relative.ticks + relative.n_ticks; tick++)
        if (axis->low + tick->value <= axis->high)
            gx_axis_add_tick(axis, axis->low + tick->value,
                             tick->value > 0 ? gx_text("+%s", tick->label.text)
                                             : gx_axis_format_time(axis->low, 3));
}

static void draw_tooltip(const Chart *chart, GxCanvas *canvas, guint index)
{
    const GxExecReport *report = chart->timeline->report;
    const GxExecEvent *event = GX_EVENT_AT(report, index);
    GxText place = gx_timeline_event_place(report, event);
    double ms = event->end_ms - event->start_ms;
    GxTooltipRow rows[4] = {
        {gx_span_kind_pen(gx_span_kind_of(event)), _("Duration"),
         gx_timeline_event_duration(event)},
        {GX_NO_PEN, _("Starts at"), gx_axis_format_time(event->start_ms, 6)},
    };
    guint count = 2;
    if (event->kind == GX_EVENT_COPY && ms > 0)
        rows[count++] = (GxTooltipRow){GX_NO_PEN, _("Bandwidth"),
                                       gx_format_rate((double)event->bytes / ms / 1e6, "B/s")};
    if (*place.text)
        rows[count++] = (GxTooltipRow){GX_NO_PEN, _("Called at"), place};
    gx_plot_tooltip(canvas, gx_timeline_event_title(report, event).text, rows, count);
}

static void follow_pointer(const Chart *chart, GxCanvas *canvas, const GxPlot *plot)
{
    if (!gx_canvas_is_hovered(canvas, plot->rect))
        return;
    const GArray *rows = chart->timeline->rows;
    guint row = (guint)((canvas->pointer_y - plot->rect.y) / plot->rect.height * rows->len);
    double unit_ms = (plot->x->high - plot->x->low) / plot->rect.width;
    guint event = gx_timeline_row_pick(&g_array_index(rows, GxTimelineRow, MIN(row, rows->len - 1)),
                                       plot->x->low + (canvas->pointer_x - plot->rect.x) * unit_ms,
                                       POINTER_SLACK_EMS * canvas->em * unit_ms);
    if (event == GX_NO_EVENT)
        return;
    canvas->pointed_item = (GxShape){1, {event}};
    gx_canvas_clip(canvas, plot->rect);
    outline_event(chart, canvas, plot, event);
    cairo_restore(canvas->cr);
    draw_tooltip(chart, canvas, event);
}

static void draw_heading(const GxFigure *figure, GxCanvas *canvas, GxRect *area)
{
    const GxDevice *device = ((const Chart *)figure->data)->timeline->report->device;
    gboolean is_estimated = device && device->kind == GX_DEVICE_EMULATOR;
    gx_plot_heading_with_legend(canvas, area, device ? gx_device_card(device) : "",
                                is_estimated ? GX_BADGE_ESTIMATED : GX_BADGE_NONE, figure->legend,
                                TRUE);
    area->y += GX_HEADING_EMS * canvas->em;
    area->height -= GX_HEADING_EMS * canvas->em;
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    const Chart *chart = figure->data;
    const GxTimeline *timeline = chart->timeline;
    if (timeline->n_events == 0) {
        gx_plot_placeholder(canvas, area, _("The program has made no CUDA calls."));
        return;
    }
    draw_heading(figure, canvas, &area);
    double em = canvas->em, titles = measure_row_titles(chart, canvas, 0.17 * area.width),
           height = CLAMP(area.height - (GX_X_AXIS_EMS + OVERVIEW_EMS) * em, em,
                          MAX_ROW_EMS * em * timeline->rows->len);
    GxRect rect = {area.x + titles + 0.5 * em, area.y, MAX(area.width - titles - 0.5 * em, em),
                   height};
    GxAxis axis;
    GxZoom zoom = gx_zoom_normalise(canvas->zoom);
    gx_axis_init_linear_time(&axis, timeline->duration_ms, rect.width / (6 * em));
    gx_axis_zoom(&axis, zoom.left, zoom.right, rect.width / (6 * em));
    shorten_ticks(&axis, rect.width / (6 * em));
    GxText title = describe_axis(timeline, (GxTimeRange){axis.low, axis.high});
    axis.title = title.text;
    GxPlot plot = {.rect = rect, .x = &axis, .overhang = 0.5 * em};
    gx_canvas_add_plot(canvas, rect);

    for (guint i = 0; i < timeline->rows->len; i += 2)
        gx_canvas_fill(canvas, lane_at(chart, canvas, &plot, i).plot.rect, canvas->palette->tint,
                       1);
    gx_plot_draw_x_axis(canvas, &plot);
    for (guint i = 0; i < timeline->rows->len; i++) {
        GxTimelineLane lane = lane_at(chart, canvas, &plot, i);
        gx_timeline_lane_draw(&lane, canvas);
    }
    GxHint hint = {0};
    draw_row_titles(chart, canvas, &plot, titles, &hint);
    draw_selection(chart, canvas, &plot);

    GxRect strip = {rect.x, rect.y + height + (GX_X_AXIS_EMS + 0.5) * em, rect.width, 0.5 * em};
    draw_overview(chart, canvas, strip, &axis);
    GxRect label = gx_canvas_text(canvas, _("Whole run"), rect.x - 0.5 * em, strip.y + 0.25 * em,
                                  (GxTextStyle){0.75, .colour = canvas->palette->faint_ink,
                                                .align_x = 1, .align_y = 0.5, .max_width = titles});
    label.width = rect.x + rect.width - label.x;
    gx_hint_offer(&hint, canvas, label, _("Whole run"),
                  _("The strip is the program’s whole time, and is darker where a GPU works. The "
                    "frame is the part that is shown above."));
    follow_pointer(chart, canvas, &plot);
    gx_hint_draw(&hint, canvas);
}

static void find_links(Chart *chart)
{
    const GxExecReport *report = chart->timeline->report;
    const GxExecEvent *selected = GX_EVENT_AT(report, chart->selected);
    gboolean is_call = selected->kind == GX_EVENT_CALL;
    if (is_call)
        chart->call = chart->selected;
    else
        g_array_append_val(chart->work, chart->selected);
    for (guint i = 0; selected->call > 0 && i < chart->timeline->n_events; i++) {
        const GxExecEvent *event = GX_EVENT_AT(report, i);
        if (event->call != selected->call || (event->kind == GX_EVENT_CALL) == is_call)
            continue;
        if (!is_call)
            chart->call = i;
        else if (chart->work->len < MAX_LINKS)
            g_array_append_val(chart->work, i);
    }
}

static void set_texts(GxFigure *figure, const GxTimeline *timeline)
{
    /* The badge and the caption say what is estimated. */
    GxExecSummary summary = timeline->summary;
    summary.is_estimated = FALSE;
    char *sentence = gx_exec_summary_sentence(&summary);
    /* A title has no full stop at its end. */
    if (sentence && g_str_has_suffix(sentence, "."))
        sentence[strlen(sentence) - 1] = '\0';
    g_autofree char *times = gx_timeline_describe_times(timeline);
    gx_figure_set_title(figure, sentence ? sentence : g_strdup(_("Timeline")));
    if (!summary.is_cut_off)
        gx_figure_set_subtitle(figure, times);
    gint64 left_out = timeline->report->events_left_out;
    if (left_out > 0)
        gx_figure_add_note(figure, gx_text(ngettext("%s later event is left out.",
                                                    "%s later events are left out.", left_out),
                                           gx_format_count((double)left_out).text)
                                       .text);
    figure->caption = gx_timeline_caption(timeline);
    for (GxSpanKind kind = 0; kind < GX_N_SPAN_KINDS; kind++)
        if (timeline->has_kind[kind])
            gx_figure_add_legend(figure, gx_span_kind_title(kind), gx_span_kind_pen(kind),
                                 GX_SWATCH_MARKER);
}

GxFigure *gx_timeline_figure_with_selection(GxTimeline *timeline, guint selected, guint marked_line)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){.timeline = gx_timeline_ref(timeline),
                     .selected = selected,
                     .marked_line = marked_line,
                     .call = GX_NO_EVENT,
                     .work = g_array_new(FALSE, FALSE, sizeof(guint))};
    if (selected < timeline->n_events)
        find_links(chart);
    GxFigure *figure = gx_figure_new(draw, chart, free_chart);
    figure->draws_legend = TRUE;
    figure->zoom = gx_timeline_zoom_to(timeline, timeline->work_range);
    set_texts(figure, timeline);
    return figure;
}

GxFigure *gx_timeline_figure(GxExecReport *report)
{
    g_autoptr(GxTimeline) timeline = gx_timeline_new(report);
    return gx_timeline_figure_with_selection(timeline, GX_NO_EVENT, 0);
}
