/* The Traps view: one kernel's correctly measured time, beside three misleading ways to measure
 * it. */
#include "common/util/error.h"
#include "program/chart/results/caption.h"
#include "program/chart/views/view.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_ROWS 4
#define THICKEST_ROW_EMS 6.0
#define RIGHT_COLOUR 5
#define TRAP_COLOUR 0

typedef struct {
    const GxSeries *series; /* NULL if no kernel has these times at this size */
    double ms[N_ROWS];      /* the correct time comes first */
} Times;

static Times find_times(const GxViewData *data)
{
    GX_FOR_PTRS (const GxSeries, series, data->series) {
        const GxResult *result = gx_entry_timed(gx_series_at(series, &data->size)),
                       *first = gx_entry_timed(series->entries->pdata[0]);
        if (result && first && first->first_ms > 0 && result->unsynchronised_ms > 0 &&
            result->warm_ms > 0)
            return (Times){series,
                           {result->compute_ms.median, first->first_ms, result->unsynchronised_ms,
                            result->warm_ms}};
    }
    return (Times){0};
}

static GxText describe(const Times *times, int row)
{
    GxText time = gx_format_duration(times->ms[row]);
    return row == 0 ? time
                    : gx_text(_("%s: %s × the right figure"), time.text,
                              gx_format_digits(times->ms[row] / times->ms[0], 2).text);
}

static void draw(const GxFigure *figure, GxCanvas *canvas, GxRect area)
{
    static const char *const labels[N_ROWS] = {
        N_("The GPU’s own clock, with a cold cache"),
        N_("The first call, with compiling and loading"),
        N_("The CPU’s clock, not waiting for the GPU"),
        N_("The GPU’s clock, with the data still in its cache"),
    };
    Times times = find_times(figure->data);
    if (!times.series) {
        gx_view_draw_empty(figure->data, canvas, area, _("No GPU has a time at this size."));
        return;
    }
    double em = canvas->em, low = INFINITY, high = 0;
    for (int i = 0; i < N_ROWS; i++) {
        low = MIN(low, times.ms[i]);
        high = MAX(high, times.ms[i]);
    }
    double pitch =
        MIN((area.height - (GX_HEADING_EMS + GX_X_AXIS_EMS) * em) / N_ROWS, THICKEST_ROW_EMS * em);
    GxAxis axis;
    GxPlot plot = {{area.x + em, area.y + GX_HEADING_EMS * em, area.width - 2 * em, N_ROWS * pitch},
                   &axis};
    gx_axis_init_log_time(&axis, low / 2, high, plot.rect.width / (6 * em));
    axis.title = _("Time, on a logarithmic scale");
    gx_axis_zoom(&axis, canvas->zoom.left, canvas->zoom.right, plot.rect.width / (6 * em));
    gx_canvas_add_plot(canvas, plot.rect);
    gx_plot_draw_x_axis(canvas, &plot);
    g_autofree char *heading = gx_caption_heading(times.series->report);
    gx_plot_heading(canvas, plot.rect, heading, times.series->report->recorded);

    double label_height = MIN(1.7 * em, pitch / 2);
    for (int i = 0; i < N_ROWS; i++) {
        GxRect bar = {plot.rect.x, plot.rect.y + i * pitch + label_height,
                      CLAMP(gx_plot_x(&plot, times.ms[i]) - plot.rect.x, 0, plot.rect.width),
                      0.72 * (pitch - label_height)};
        gx_canvas_fill(canvas, bar, canvas->palette->series[i == 0 ? RIGHT_COLOUR : TRAP_COLOUR],
                       1);
        gx_canvas_text(canvas, _(labels[i]), bar.x + 0.2 * em, bar.y - 0.1 * em,
                       (GxTextStyle){.align_y = 1, .max_width = plot.rect.width});
        GxTextStyle style = {.bold = TRUE, .align_y = 0.5};
        gboolean is_inside = bar.width > plot.rect.width / 2;
        style.align_x = is_inside;
        style.colour = is_inside ? canvas->palette->paper : canvas->palette->ink;
        gx_canvas_text(canvas, describe(&times, i).text,
                       bar.x + bar.width + (is_inside ? -0.5 : 0.5) * em, bar.y + bar.height / 2,
                       style);
    }
}

static void set_up(GxFigure *figure, GxViewData *data)
{
    Times times = find_times(data);
    figure->draw = draw;
    if (!times.series)
        return;
    const GxReportEntry *first = times.series->entries->pdata[0];
    gx_figure_set_title(
        figure,
        g_strdup_printf(_("At size %s, “%s” %s takes %s. Three other clocks disagree."),
                        gx_point_size_text(&gx_series_at(times.series, &data->size)->point).text,
                        times.series->label, gx_caption_where(times.series->report),
                        gx_format_duration(times.ms[0]).text));
    if (first != gx_series_at(times.series, &data->size))
        gx_figure_add_note(figure, gx_text(_("The first call was at size %s."),
                                           gx_point_size_text(&first->point).text)
                                       .text);
}

static gboolean check(const GPtrArray *reports, GError **error)
{
    GX_FOR_PTRS (GxReport, report, reports)
        if (report->job->traps)
            return gx_view_check_gpu(reports, error);
    return gx_refuse(error, _("This view needs a run with --traps."));
}

const GxView gx_traps_view = {
    .name = "traps",
    .label = N_("Traps"),
    .shows_times = TRUE,
    .default_priority = 6,
    .set_up = set_up,
    .check = check,
};
