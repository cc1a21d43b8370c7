/* Time against size, on logarithmic axes: a panel for each machine. */
#include "chart/caption.h"
#include "chart/plot.h"
#include "chart/views.h"

#include <glib/gi18n.h>
#include <math.h>

/* Beyond this, sizes that are all powers of two are labelled as such. */
#define LARGEST_PLAIN_SIZE 16384
#define CALLOUT_EMS 2.4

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

static gboolean are_cubes(const GArray *sizes)
{
    for (guint i = 0; i < sizes->len; i++)
        if (!gx_shape_is_cube(&g_array_index(sizes, GxPoint, i).size))
            return FALSE;
    return TRUE;
}

/* Sizes such as 64x32x8 and 8x32x64 have no order on a scale, so they stand evenly spaced. */
static double place_of(const GxViewData *data, const GxShape *size)
{
    if (are_cubes(data->sizes))
        return gx_shape_side(size);
    guint index = 0;
    while (!gx_shape_is_like(&g_array_index(data->sizes, GxPoint, index).size, size))
        index++;
    return exp2(index / 8.0);
}

static void init_size_axis(GxAxis *axis, const GxViewData *data)
{
    const GArray *sizes = data->sizes;
    const GxPoint *points = (const GxPoint *)sizes->data;
    double low = place_of(data, &points[0].size),
           high = place_of(data, &points[sizes->len - 1].size);
    double margin = high > low ? pow(high / low, 0.035) : 2;
    gboolean cubes = are_cubes(sizes), as_powers = cubes && high > LARGEST_PLAIN_SIZE;
    *axis = (GxAxis){cubes ? _(points[0].operation->size_label) : _("Size"), TRUE, low / margin,
                     high * margin};
    for (guint i = 0; i < data->series->len; i++)
        if (((GxSeries *)data->series->pdata[i])->point->operation != points[0].operation)
            axis->title = _("Size along each axis");

    for (guint i = 0; i < sizes->len; i++)
        as_powers &= __builtin_popcountll(points[i].size.n[0]) == 1;
    for (guint i = 0; i < sizes->len; i += sizes->len / GX_MAX_TICKS + 1) {
        const GxShape *size = &points[i].size;
        gx_axis_add_tick(axis, place_of(data, size),
                         as_powers ? gx_format_power(2, __builtin_ctzll(size->n[0]))
                         : cubes   ? gx_format_count((double)size->n[0])
                                   : gx_format_shape(size));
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

typedef struct {
    const GxViewData *data;
    const GxPlot *plot;
    const GxReport *report;
} Panel;

static double x_of(const Panel *panel, const GxPoint *point)
{
    return gx_plot_x(panel->plot, place_of(panel->data, &point->size));
}

static void draw_spread(GxCanvas *canvas, const Panel *panel, const GxSeries *series)
{
    gx_canvas_colour(canvas, canvas->palette->series[series->pen.colour], 0.22);
    guint count = series->entries->len;
    for (guint step = 0; step < 2 * count; step++) {
        const GxResult *result = plotted(series, step < count ? step : 2 * count - 1 - step);
        if (result && gx_result_is_timed(result))
            cairo_line_to(canvas->cr, x_of(panel, &result->point),
                          gx_plot_y(panel->plot,
                                    step < count ? result->compute_ms.q1 : result->compute_ms.q3));
    }
    cairo_fill(canvas->cr);
}

/* The line breaks at a size that gave no right result. */
static void draw_line(GxCanvas *canvas, const Panel *panel, const GxSeries *series,
                      gboolean with_copies)
{
    gx_canvas_set_pen(canvas, with_copies ? pen_with_copies(series) : series->pen);
    for (guint i = 0; i < series->entries->len; i++) {
        const GxResult *result = plotted(series, i);
        if (result && gx_result_is_timed(result))
            cairo_line_to(canvas->cr, x_of(panel, &result->point),
                          gx_plot_y(panel->plot, with_copies ? gx_result_total_ms(result)
                                                             : result->compute_ms.median));
        else
            cairo_new_sub_path(canvas->cr);
    }
    cairo_stroke(canvas->cr);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

static void draw_markers(GxCanvas *canvas, const Panel *panel, const GxSeries *series)
{
    for (guint i = 0; i < series->entries->len; i++) {
        const GxResult *result = plotted(series, i);
        if (result)
            gx_canvas_marker(
                canvas,
                gx_result_is_timed(result) ? series->pen : (GxPen){.marker = GX_MARKER_CROSS},
                x_of(panel, &result->point), gx_plot_y(panel->plot, result->compute_ms.median));
    }
}

typedef struct {
    double x, y;
    GxText label;
} Callout;

static guint find_callouts(const GxPlot *plot, const GxSeries *series, Callout *callouts)
{
    const GxVariant *rival = gx_series_rival(series);
    guint count = 0;
    for (int with_copies = 0; rival && with_copies < 2; with_copies++) {
        GxCrossover crossover = gx_series_crossover(series, with_copies);
        if (isnan(crossover.side))
            continue;
        GxText size = gx_format_digits(crossover.side, 2);
        Callout *callout = &callouts[count++];
        callout->label = with_copies && count == 2
                             ? gx_text(_("With copies, from ≈\u00a0%s"), size.text)
                             : gx_text(with_copies ? _("With copies, “%s” beats %s from ≈\u00a0%s")
                                                   : _("“%s” beats %s from ≈\u00a0%s"),
                                       series->label, gx_variant_title(rival), size.text);
        callout->x = gx_plot_x(plot, crossover.side);
        callout->y = gx_plot_y(plot, crossover.ms);
    }
    return count;
}

/* Times rise to the right, so the top left is free. Each label hangs there from a line that rises
 * from its crossing, in an order that keeps the lines out of the labels. */
static void draw_crossovers(GxCanvas *canvas, const GxPlot *plot, const GxSeries *series)
{
    double em = canvas->em;
    Callout callouts[2];
    guint count = find_callouts(plot, series, callouts);

    gboolean leftwards = TRUE;
    for (guint i = 0; i < count; i++)
        leftwards &= callouts[i].x - plot->rect.x > 0.3 * plot->rect.width;
    gboolean swap = count == 2 && (callouts[1].x > callouts[0].x) == leftwards;

    double top = plot->rect.y + 0.25 * em, radius = 0.5 * em, gap = 0.3 * em;
    for (guint row = 0; row < count; row++) {
        const Callout *callout = &callouts[swap ? 1 - row : row];
        gx_canvas_colour(canvas, canvas->palette->ink, 0.8);
        gx_canvas_line(canvas, callout->x, MIN(top, callout->y - radius), callout->x,
                       callout->y - radius, 0.07 * em);
        cairo_set_line_width(canvas->cr, 0.1 * em);
        cairo_arc(canvas->cr, callout->x, callout->y, radius, 0, 2 * G_PI);
        cairo_stroke(canvas->cr);

        double room =
            leftwards ? callout->x - plot->rect.x : plot->rect.x + plot->rect.width - callout->x;
        GxTextStyle style = {0.85, .align_x = leftwards, .max_width = room - gap, .max_lines = 3};
        GxRect box = gx_canvas_measure(canvas, callout->label.text, style);
        double x = callout->x + (leftwards ? -gap : gap);
        gx_canvas_colour(canvas, canvas->palette->paper, 1);
        cairo_rectangle(canvas->cr, x - leftwards * box.width, top, box.width, box.height);
        cairo_fill(canvas->cr);
        top += gx_canvas_text(canvas, callout->label.text, x, top, style).height + gap;
    }
}

/* The crossovers go under the lines, so that their labels hide no data. */
static void draw_panel(GxCanvas *canvas, const Panel *panel)
{
    const GxViewData *data = panel->data;
    const GxReport *report = panel->report;
    g_autofree char *heading = gx_caption_heading(report);
    gx_plot_heading(canvas, panel->plot->rect, heading, report->recorded);
    const GxSeries *featured = gx_series_featured(data->series, report, NULL, NULL);
    if (featured && are_cubes(data->sizes))
        draw_crossovers(canvas, panel->plot, featured);

    for (guint i = 0; i < data->series->len; i++) {
        const GxSeries *series = data->series->pdata[i];
        if (series->report != report)
            continue;
        draw_spread(canvas, panel, series);
        draw_line(canvas, panel, series, FALSE);
        if (is_featured(data, series))
            draw_line(canvas, panel, series, TRUE);
        draw_markers(canvas, panel, series);
    }
}

static void draw_tip(GxCanvas *canvas, const Panel *panel)
{
    const GxViewData *data = panel->data;
    const GxReport *report = panel->report;
    const GxPlot *plot = panel->plot;
    const GArray *sizes = data->sizes;
    const GxPoint *nearest = NULL;
    double x = INFINITY;
    for (guint i = 0; i < sizes->len; i++) {
        const GxPoint *point = &g_array_index(sizes, GxPoint, i);
        double here = x_of(panel, point);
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

static gboolean has_crossover(const GxViewData *data, const GxReport *const *shown, guint count)
{
    for (guint i = 0; i < count; i++) {
        const GxSeries *featured = gx_series_featured(data->series, shown[i], NULL, NULL);
        if (featured && !isnan(gx_series_crossover(featured, FALSE).side))
            return TRUE;
    }
    return FALSE;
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
    init_size_axis(&x, data);
    /* The crossovers' labels get a band of their own above the data. */
    if (has_crossover(data, shown, count))
        high *= pow(high / low,
                    CALLOUT_EMS * canvas->em / MAX(area.height - 8 * canvas->em, 8 * canvas->em));
    gx_axis_init_log_time(&y, low, high, gx_plot_y_room(canvas, area));
    y.title = _("Time (lower is faster)");
    gx_plot_arrange(canvas, area, &x, &y, plots, count);
    for (guint i = 0; i < count; i++)
        draw_panel(canvas, &(Panel){data, &plots[i], shown[i]});
    for (guint i = 0; i < count; i++)
        if (gx_canvas_points_at(canvas, plots[i].rect))
            draw_tip(canvas, &(Panel){data, &plots[i], shown[i]});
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
