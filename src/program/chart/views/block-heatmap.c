#include "program/chart/views/block-heatmap.h"

#include "program/chart/draw/colour-map.h"
#include "program/chart/results/caption.h"
#include "program/chart/results/result-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* The colours span at least this ratio of times, so that noise does not look like a real
 * difference. */
#define LEAST_RATIO 1.5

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
        if (gx_entry_timed(entry)) {
            map->best = MIN(map->best, entry->result->compute_ms.median);
            map->worst = MAX(map->worst, entry->result->compute_ms.median);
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

static void draw_cell(GxCanvas *canvas, const Map *map, GxRect rect, const GxResult *result,
                      gboolean is_best)
{
    gboolean is_timed = gx_result_is_timed(result);
    double slowness = log(result->compute_ms.median / map->best) / log(map->worst / map->best);
    guint32 colour =
        is_timed ? gx_colour_map_at(GX_COLOURS_COOL, 1 - slowness) : canvas->palette->tint;
    gx_canvas_fill(canvas, rect, colour, 1);

    GxText text = is_timed ? gx_format_duration(result->compute_ms.median)
                           : gx_text("%s", gx_status_label(result->status));
    GxTextStyle style = {0.95, is_best, gx_colour_for_text_on(colour), .align_x = 0.5,
                         .align_y = 0.5};
    style.scale =
        MIN(0.95, 0.95 * 0.88 * rect.width / gx_canvas_text_width(canvas, text.text, style));
    gboolean has_two_lines = is_best && rect.height > 2.8 * canvas->em;
    double x = rect.x + rect.width / 2, y = rect.y + rect.height / 2, half = 0.6 * canvas->em;
    if (style.scale > 0.55 && rect.height > 1.1 * canvas->em)
        gx_canvas_text(canvas, text.text, x, y + has_two_lines * half, style);
    if (has_two_lines)
        gx_canvas_text(canvas, _("best"), x, y - half, style);
    if (is_best) {
        double inset = 0.11 * canvas->em;
        cairo_rectangle(canvas->cr, rect.x + inset, rect.y + inset, rect.width - 2 * inset,
                        rect.height - 2 * inset);
        gx_canvas_stroke(canvas, canvas->palette->error, 1, 0.22 * canvas->em);
    }
}

/* Returns the result under the pointer, or NULL. */
static const GxResult *draw_panel(GxCanvas *canvas, const Map *map, const GxPlot *plot,
                                  const GxSeries *series)
{
    g_autofree char *hardware = gx_caption_heading(series->report);
    g_autofree char *heading = g_strdup_printf("%s · %s", series->label, hardware);
    gx_plot_heading(canvas, plot->rect, heading, series->report->recorded);

    const GxResult *pointed = NULL;
    gx_canvas_clip(canvas, plot->rect);
    gx_canvas_fill(canvas, plot->rect, canvas->palette->paper, 1);
    GX_FOR_PTRS (GxReportEntry, entry, series->entries) {
        const GxResult *result = entry->result;
        if (!result)
            continue;
        GxRect rect = cell_of(map, plot, &result->point.block, 0.06 * canvas->em);
        draw_cell(canvas, map, rect, result, result == gx_series_fastest(series));
        if (gx_canvas_is_hovered(canvas, rect) && gx_canvas_is_hovered(canvas, plot->rect))
            pointed = result;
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

void gx_block_heatmap_draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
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

    const GxResult *pointed = NULL;
    for (guint i = 0; i < count; i++) {
        const GxResult *result = draw_panel(canvas, &map, &plots[i], shown[i]);
        pointed = result ? result : pointed;
    }
    if (!pointed)
        return;
    canvas->pointed_block = pointed->point.block;
    GxText title =
        gx_text(_("Block %s: click to use it"), gx_format_launch(&pointed->point.block).text);
    GxTooltipRow row = {GX_NO_PEN, _("Time"), gx_result_describe(pointed)};
    gx_plot_tooltip(canvas, title.text, &row, 1);
}
