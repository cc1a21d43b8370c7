/* Time against size, on logarithmic axes: a panel for each machine. */
#include "chart/caption.h"
#include "chart/plot.h"
#include "chart/views.h"

#include <glib/gi18n.h>
#include <math.h>

/* Beyond this, sizes that are all powers of two are labelled as such. */
#define LARGEST_PLAIN_SIZE 16384

/* A result with a time to plot, right or wrong. */
static const GxResult *plotted(const GxSeries *series, guint index)
{
    const GxResult *result = ((GxEntry *)series->entries->pdata[index])->result;
    return result && result->compute_ms.samples > 0 ? result : NULL;
}

static gboolean has_line(const GxSeries *series)
{
    for (guint i = 0; i < series->entries->len; i++)
        if (plotted(series, i) && gx_result_is_timed(plotted(series, i)))
            return TRUE;
    return FALSE;
}

/* Copies take the same time for every variant, so one line with them is enough. */
static gboolean is_featured(const GxViewData *data, const GxSeries *series)
{
    return series ==
           gx_series_featured(data->series, series->report, series->point->operation, NULL);
}

static GxPen pen_with_copies(const GxSeries *series)
{
    return (GxPen){series->pen.colour, GX_MARKER_NONE, .dashed = TRUE};
}

static void init_size_axis(GxAxis *axis, const GArray *sizes)
{
    const GxPoint *points = (const GxPoint *)sizes->data;
    double low = gx_shape_side(&points[0].size), high = gx_shape_side(&points[sizes->len - 1].size);
    double margin = high > low ? pow(high / low, 0.035) : 2;
    *axis = (GxAxis){_(points[0].operation->size_label), TRUE, low / margin, high * margin};

    gboolean as_powers = high > LARGEST_PLAIN_SIZE;
    for (guint i = 0; i < sizes->len; i++) {
        as_powers &=
            gx_shape_is_cube(&points[i].size) && __builtin_popcountll(points[i].size.n[0]) == 1;
        if (points[i].operation != points[0].operation || !gx_shape_is_cube(&points[i].size))
            axis->title = _("Size");
    }
    for (guint i = 0; i < sizes->len; i += sizes->len / GX_MAX_TICKS + 1) {
        const GxShape *size = &points[i].size;
        gx_axis_add_tick(axis, gx_shape_side(size),
                         as_powers                ? gx_format_power(2, __builtin_ctzll(size->n[0]))
                         : gx_shape_is_cube(size) ? gx_format_count((double)size->n[0])
                                                  : gx_format_typed_shape(size));
    }
}

/* The reports that have something to plot, and the range of their times. */
static guint survey(const GxViewData *data, const GxReport **shown, double *low, double *high)
{
    guint count = 0;
    for (guint i = 0; i < data->series->len; i++) {
        const GxSeries *series = data->series->pdata[i];
        gboolean featured = is_featured(data, series);
        for (guint j = 0; j < series->entries->len; j++) {
            const GxResult *result = plotted(series, j);
            if (!result)
                continue;
            *low = MIN(*low, result->compute_ms.q1);
            *high =
                fmax(fmax(*high, result->compute_ms.q3), featured ? gx_result_total_ms(result) : 0);
            if (count < GX_MAX_PANELS && (count == 0 || shown[count - 1] != series->report))
                shown[count++] = series->report;
        }
    }
    return count;
}

static double x_of(const GxPlot *plot, const GxResult *result)
{
    return gx_plot_x(plot, gx_shape_side(&result->point.size));
}

static void draw_spread(GxCanvas *canvas, const GxPlot *plot, const GxSeries *series)
{
    gx_canvas_colour(canvas, canvas->palette->series[series->pen.colour], 0.22);
    guint count = series->entries->len;
    for (guint step = 0; step < 2 * count; step++) {
        const GxResult *result = plotted(series, step < count ? step : 2 * count - 1 - step);
        if (result && gx_result_is_timed(result))
            cairo_line_to(
                canvas->cr, x_of(plot, result),
                gx_plot_y(plot, step < count ? result->compute_ms.q1 : result->compute_ms.q3));
    }
    cairo_fill(canvas->cr);
}

/* The line breaks at a size that gave no right result. */
static void draw_line(GxCanvas *canvas, const GxPlot *plot, const GxSeries *series,
                      gboolean with_copies)
{
    gx_canvas_set_pen(canvas, with_copies ? pen_with_copies(series) : series->pen);
    for (guint i = 0; i < series->entries->len; i++) {
        const GxResult *result = plotted(series, i);
        if (result && gx_result_is_timed(result))
            cairo_line_to(canvas->cr, x_of(plot, result),
                          gx_plot_y(plot, with_copies ? gx_result_total_ms(result)
                                                      : result->compute_ms.median));
        else
            cairo_new_sub_path(canvas->cr);
    }
    cairo_stroke(canvas->cr);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

static void draw_markers(GxCanvas *canvas, const GxPlot *plot, const GxSeries *series)
{
    for (guint i = 0; i < series->entries->len; i++) {
        const GxResult *result = plotted(series, i);
        if (result)
            gx_canvas_marker(canvas,
                             gx_result_is_timed(result) ? series->pen
                                                        : (GxPen){.marker = GX_MARKER_CROSS},
                             x_of(plot, result), gx_plot_y(plot, result->compute_ms.median));
    }
}

typedef struct {
    double x, y, width;
    GxText label;
} Callout;

static guint find_callouts(GxCanvas *canvas, const GxPlot *plot, const GxSeries *series,
                           GxTextStyle style, Callout *callouts)
{
    const GxVariant *baseline =
        gx_operation_variant(series->point->operation, gx_report_baseline(series->report));
    guint count = 0;
    for (int with_copies = 0; baseline && with_copies < 2; with_copies++) {
        GxCrossover crossover = gx_series_crossover(series, with_copies);
        if (isnan(crossover.side))
            continue;
        GxText size = gx_format_digits(crossover.side, 2);
        Callout *callout = &callouts[count++];
        callout->label = gx_text(with_copies ? _("With copies, it beats %s from ≈ %s")
                                             : _("The GPU beats %s from ≈ %s"),
                                 baseline->label ? _(baseline->label) : baseline->name, size.text);
        callout->x = gx_plot_x(plot, crossover.side);
        callout->y = gx_plot_y(plot, crossover.ms);
        callout->width =
            gx_canvas_measure(canvas, callout->label.text, style).width + 0.6 * canvas->em;
    }
    return count;
}

/* Times rise to the right, so the top left is free. Each label hangs there from a line that rises
 * from its crossing, in an order that keeps the lines out of the labels. */
static void draw_crossovers(GxCanvas *canvas, const GxPlot *plot, const GxSeries *series)
{
    double em = canvas->em;
    GxTextStyle style = {0.85, .align_y = 0.5};
    Callout callouts[2];
    guint count = find_callouts(canvas, plot, series, style, callouts);

    gboolean leftwards = TRUE;
    for (guint i = 0; i < count; i++)
        leftwards &= callouts[i].x - callouts[i].width >= plot->rect.x;
    gboolean swap = count == 2 && (callouts[1].x > callouts[0].x) == leftwards;

    for (guint row = 0; row < count; row++) {
        const Callout *callout = &callouts[swap ? 1 - row : row];
        double y = plot->rect.y + (0.8 + 1.35 * row) * em, radius = 0.5 * em;
        double left = leftwards ? callout->x - callout->width
                                : MIN(callout->x, plot->rect.x + plot->rect.width - callout->width);
        gx_canvas_colour(canvas, canvas->palette->ink, 0.8);
        gx_canvas_line(canvas, callout->x, MIN(y - 0.55 * em, callout->y - radius), callout->x,
                       callout->y - radius, 0.07 * em);
        cairo_set_line_width(canvas->cr, 0.1 * em);
        cairo_arc(canvas->cr, callout->x, callout->y, radius, 0, 2 * G_PI);
        cairo_stroke(canvas->cr);

        gx_canvas_colour(canvas, canvas->palette->paper, 0.9);
        cairo_rectangle(canvas->cr, left + 0.1 * em, y - 0.6 * em, callout->width - 0.2 * em,
                        1.2 * em);
        cairo_fill(canvas->cr);
        gx_canvas_text(canvas, callout->label.text, left + 0.3 * em, y, style);
    }
}

static void draw_panel(const GxViewData *data, GxCanvas *canvas, const GxPlot *plot,
                       const GxReport *report)
{
    g_autofree char *heading = gx_caption_heading(report);
    gx_plot_heading(canvas, plot->rect, heading, report->recorded);
    for (guint i = 0; i < data->series->len; i++) {
        const GxSeries *series = data->series->pdata[i];
        if (series->report != report)
            continue;
        draw_spread(canvas, plot, series);
        draw_line(canvas, plot, series, FALSE);
        if (is_featured(data, series))
            draw_line(canvas, plot, series, TRUE);
        draw_markers(canvas, plot, series);
    }
    const GxSeries *featured = gx_series_featured(data->series, report, NULL, NULL);
    if (featured)
        draw_crossovers(canvas, plot, featured);
}

static void draw_tip(const GxViewData *data, GxCanvas *canvas, const GxPlot *plot,
                     const GxReport *report, const GArray *sizes)
{
    const GxPoint *nearest = NULL;
    double x = INFINITY;
    for (guint i = 0; i < sizes->len; i++) {
        const GxPoint *point = &g_array_index(sizes, GxPoint, i);
        double here = gx_plot_x(plot, gx_shape_side(&point->size));
        if (!nearest || fabs(here - canvas->pointer_x) < fabs(x - canvas->pointer_x)) {
            nearest = point;
            x = here;
        }
    }
    if (!nearest)
        return;

    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(GxTipRow));
    for (guint i = 0; i < data->series->len; i++) {
        const GxSeries *series = data->series->pdata[i];
        const GxEntry *entry =
            series->report == report ? gx_series_at(series, &nearest->size) : NULL;
        if (entry && entry->result)
            g_array_append_vals(
                rows, &(GxTipRow){series->pen, series->label, gx_view_describe(entry->result)}, 1);
    }
    canvas->pointed_size = nearest->size;
    gx_canvas_colour(canvas, canvas->palette->ink, 0.35);
    gx_canvas_line(canvas, x, plot->rect.y, x, plot->rect.y + plot->rect.height, 0.08 * canvas->em);
    gx_plot_tip(canvas,
                gx_text(report->recorded ? _("Size %s, recorded") : _("Size %s"),
                        gx_point_size_text(nearest).text)
                    .text,
                rows);
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    const GxViewData *data = figure->data;
    const GxReport *shown[GX_MAX_PANELS];
    double low = INFINITY, high = 0;
    guint count = survey(data, shown, &low, &high);
    if (count == 0) {
        gx_plot_placeholder(canvas, area,
                            _("Nothing was timed. Add a CPU variant, or run on a GPU."));
        return;
    }

    GxAxis x, y;
    GxPlot plots[GX_MAX_PANELS];
    g_autoptr(GArray) sizes = gx_series_sizes(data->reports);
    init_size_axis(&x, sizes);
    gx_axis_init_log_time(&y, low, high, gx_plot_y_room(canvas, area));
    y.title = _("Time (lower is faster)");
    gx_plot_arrange(canvas, area, &x, &y, plots, count);
    for (guint i = 0; i < count; i++)
        draw_panel(data, canvas, &plots[i], shown[i]);
    for (guint i = 0; i < count; i++)
        if (gx_canvas_points_at(canvas, plots[i].rect))
            draw_tip(data, canvas, &plots[i], shown[i], sizes);
}

void gx_time_view_set_up(GxFigure *figure, const GxViewData *data)
{
    figure->draw = draw;
    gboolean any_wrong = FALSE;
    for (guint i = 0; i < data->series->len; i++) {
        const GxSeries *series = data->series->pdata[i];
        if (has_line(series))
            gx_figure_add_key(figure, series->label, series->pen, GX_SWATCH_LINE);
        if (is_featured(data, series)) {
            g_autofree char *label = g_strdup_printf(_("%s with copies"), series->label);
            gx_figure_add_key(figure, label, pen_with_copies(series), GX_SWATCH_LINE);
        }
        for (guint j = 0; j < series->entries->len; j++)
            any_wrong |= plotted(series, j) && !gx_result_is_timed(plotted(series, j));
    }
    if (any_wrong)
        gx_figure_add_key(figure, _("wrong result"), (GxPen){.marker = GX_MARKER_CROSS},
                          GX_SWATCH_MARKER);
}
