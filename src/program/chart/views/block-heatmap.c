#include "program/chart/views/block-heatmap.h"

#include "program/chart/draw/colour-map.h"
#include "program/chart/results/caption.h"
#include "program/chart/results/result-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* The colours span at least this ratio of times, so that noise does not look like a real
 * difference. */
#define LEAST_RATIO 1.5
#define MAX_LINES 3
#define THREE_LINES_EMS 3.3

typedef struct {
    GArray *extents[2]; /* guint64: the distinct block sizes along x and along y, rising */
    GxAxis axes[2];
    double best, worst;
} Map;

/* Returns the index of `extent`, or the index at which to insert it. */
static guint find_extent(const GArray *extents, guint64 extent)
{
    guint index = 0;
    while (index < extents->len && g_array_index(extents, guint64, index) < extent)
        index++;
    return index;
}

static void find_ranges(Map *map, const GxSeries *series)
{
    GX_FOR_PTRS (const GxReportEntry, entry, series->entries) {
        for (int axis = 0; axis < 2; axis++) {
            GArray *extents = map->extents[axis];
            guint at = find_extent(extents, entry->point.block.n[axis]);
            if (at == extents->len ||
                g_array_index(extents, guint64, at) != entry->point.block.n[axis])
                g_array_insert_vals(extents, at, &entry->point.block.n[axis], 1);
        }
        if (gx_entry_with_time(entry)) {
            map->best = MIN(map->best, gx_shown_ms(entry->result));
            map->worst = MAX(map->worst, gx_shown_ms(entry->result));
        }
    }
}

static GxRect cell_of(const Map *map, const GxPlot *plot, const GxShape *block, double inset)
{
    double x = find_extent(map->extents[0], block->n[0]),
           y = find_extent(map->extents[1], block->n[1]);
    double left = gx_plot_x(plot, x - 0.5), top = gx_plot_y(plot, y + 0.5);
    return (GxRect){left + inset, top + inset, gx_plot_x(plot, x + 0.5) - left - 2 * inset,
                    gx_plot_y(plot, y - 0.5) - top - 2 * inset};
}

/* Writes as many of the lines as fit, from the first. Those after `n_large` are smaller. */
static void write_lines(GxCanvas *canvas, GxRect rect, const GxText *lines, guint count,
                        guint n_large, GxTextStyle style)
{
    double scales[MAX_LINES], height = 0, line = 1.2 * canvas->em;
    guint fitting = 0;
    for (; fitting < count; fitting++) {
        GxTextStyle full = {fitting < n_large ? 0.95 : 0.75, style.bold && fitting < n_large};
        double scale =
            full.scale *
            MIN(1, 0.88 * rect.width / gx_canvas_text_width(canvas, lines[fitting].text, full));
        if (scale <= 0.55 ||
            height + scale * line > rect.height - (fitting > 0) * 0.35 * canvas->em)
            break;
        scales[fitting] = scale;
        height += scale * line;
    }
    double y = rect.y + (rect.height - height) / 2;
    for (guint i = 0; i < fitting; i++) {
        style.scale = scales[i];
        style.bold &= i < n_large;
        gx_canvas_text(canvas, lines[i].text, rect.x + rect.width / 2, y + scales[i] * line / 2,
                       style);
        y += scales[i] * line;
    }
}

static void draw_cell(GxCanvas *canvas, const Map *map, GxRect rect, const GxReportEntry *entry,
                      gboolean is_best)
{
    const GxResult *result = entry->result;
    GxTiming time = gx_shown_timing(result);
    gboolean has_time = gx_result_has_time(result), is_estimated = gx_result_is_estimated(result);
    double slowness = log(time.median / map->best) / log(map->worst / map->best);
    guint32 colour =
        has_time ? gx_colour_map_at(GX_COLOURS_COOL, 1 - slowness) : canvas->palette->tint;
    gx_canvas_fill_rounded(canvas, rect, is_estimated * 0.5 * canvas->em, colour, 1);

    GxText lines[MAX_LINES] = {
        has_time ? gx_result_mark_estimate(result, gx_format_duration(time.median))
                 : gx_text("%s", gx_status_label(result->status))};
    guint count = 1;
    if (is_best && !is_estimated)
        lines[count++] = gx_text("%s", _("best"));
    if (is_estimated && (!gx_entry_recorded(entry) || rect.height > THREE_LINES_EMS * canvas->em))
        lines[count++] = gx_format_time_range(time.q1, time.q3);
    if (gx_entry_recorded(entry))
        lines[count++] =
            gx_text(_("recorded %s"), gx_format_duration(entry->recorded->compute_ms.median).text);
    write_lines(canvas, rect, lines, count, is_estimated ? 1 : count,
                (GxTextStyle){.bold = is_best,
                              .colour = gx_colour_for_text_on(colour),
                              .align_x = 0.5,
                              .align_y = 0.5});
    if (is_best) {
        double inset = 0.11 * canvas->em;
        gx_canvas_round_rect(canvas,
                             (GxRect){rect.x + inset, rect.y + inset, rect.width - 2 * inset,
                                      rect.height - 2 * inset},
                             is_estimated * 0.4 * canvas->em);
        gx_canvas_stroke(canvas, canvas->palette->error, 1, 0.22 * canvas->em);
    }
}

/* Returns the entry under the pointer, or NULL. */
static const GxReportEntry *draw_panel(GxCanvas *canvas, const Map *map, const GxPlot *plot,
                                       const GxSeries *series)
{
    gboolean is_estimated = series->point->processor == GX_PROCESSOR_EMULATOR;
    g_autofree char *hardware = gx_caption_gpu_heading(series->report);
    g_autofree char *heading = g_strdup_printf("%s · %s", series->label, hardware);
    gx_plot_heading(canvas, plot->rect, heading,
                    is_estimated ? GX_BADGE_ESTIMATED : gx_caption_badge(series->report));

    const GxReportEntry *pointed = NULL;
    gx_canvas_clip(canvas, plot->rect);
    gx_canvas_fill(canvas, plot->rect, canvas->palette->paper, 1);
    GX_FOR_PTRS (GxReportEntry, entry, series->entries) {
        const GxResult *result = entry->result;
        if (!result)
            continue;
        GxRect rect = cell_of(map, plot, &result->point.block, 0.06 * canvas->em);
        draw_cell(canvas, map, rect, entry, result == gx_series_fastest(series));
        if (gx_canvas_is_hovered(canvas, rect) && gx_canvas_is_hovered(canvas, plot->rect))
            pointed = entry;
    }
    cairo_restore(canvas->cr);
    return pointed;
}

static void init_axes(Map *map, const GxCanvas *canvas)
{
    for (int i = 0; i < 2; i++) {
        const GArray *extents = map->extents[i];
        map->axes[i] = (GxAxis){i == 0 ? _("Threads along x") : _("Threads along y"), FALSE, -0.5,
                                extents->len - 0.5};
        for (guint j = 0; j < extents->len; j++)
            gx_axis_add_tick(&map->axes[i], j,
                             gx_format_count((double)g_array_index(extents, guint64, j)));
    }
    gx_axis_zoom_keeping_ticks(&map->axes[0], canvas->zoom.left, canvas->zoom.right);
    gx_axis_zoom_keeping_ticks(&map->axes[1], canvas->zoom.bottom, canvas->zoom.top);
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    g_autoptr(GArray) xs = g_array_new(FALSE, FALSE, sizeof(guint64)),
                      ys = g_array_new(FALSE, FALSE, sizeof(guint64));
    Map map = {{xs, ys}, .best = INFINITY};
    const GxSeries *shown[GX_MAX_PANELS];
    guint count = 0;
    GX_FOR_PTRS (const GxSeries, series, ((GxViewData *)figure->data)->x_axis->series) {
        if (count < GX_MAX_PANELS && series->entries->len > 1 && gx_series_fastest(series)) {
            shown[count++] = series;
            find_ranges(&map, series);
        }
    }
    if (count == 0) {
        gx_plot_placeholder(canvas, area, _("No GPU has a time at this size."));
        return;
    }
    map.worst = MAX(map.worst, LEAST_RATIO * map.best);
    init_axes(&map, canvas);

    GxAxis times = {_("Time"), TRUE, map.best, map.worst, .format = gx_axis_format_time};
    gx_axis_set_round_ticks(&times, gx_plot_y_room(canvas, area) / 1.3);
    area.width -= gx_colour_bar_width(canvas, &times);
    GxPlot plots[GX_MAX_PANELS];
    gx_plot_arrange(canvas, area, &map.axes[0], &map.axes[1], plots, count);
    gx_colour_bar_draw(canvas, plots[count - 1].rect, &times, GX_COLOURS_COOL, TRUE);

    const GxReportEntry *pointed = NULL;
    for (guint i = 0; i < count; i++) {
        const GxReportEntry *entry = draw_panel(canvas, &map, &plots[i], shown[i]);
        pointed = entry ? entry : pointed;
    }
    if (!pointed)
        return;
    canvas->pointed_block = pointed->point.block;
    GxText title =
        gx_text(_("Block %s: click to use it"), gx_format_launch(&pointed->point.block).text);
    GxTooltipRow rows[1 + GX_MAX_ESTIMATE_ROWS] = {
        {GX_NO_PEN, _("Time"), gx_result_describe(pointed->result)}};
    gx_plot_tooltip(canvas, title.text, rows, 1 + gx_view_add_estimate_rows(pointed, rows + 1));
}

void gx_block_heatmap_set_up(GxFigure *figure, const GxViewData *data, const GxResult *best)
{
    figure->draw = draw;
    gx_view_date_recorded(figure, data->x_axis->series, NULL);
    if (!best || !gx_result_is_estimated(best))
        return;
    GxText range = gx_format_time_range(best->estimate->low_ms, best->estimate->high_ms);
    gx_figure_add_note(
        figure,
        gx_text(_("Times with ≈ are estimates; the best block probably takes %s."), range.text)
            .text);
}
