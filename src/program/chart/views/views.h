/* The charts that can be made from results. */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/chart/results/x-axis.h"

typedef enum {
    GX_VIEW_TIME,
    GX_VIEW_BARS,
    GX_VIEW_SPEEDUP,
    GX_VIEW_THROUGHPUT,
    GX_VIEW_PHASES,
    GX_VIEW_ROOFLINE,
    GX_VIEW_BLOCKS,
    GX_VIEW_TRAPS,
    GX_VIEW_ERROR,
    GX_VIEW_OUTPUT,
    GX_N_VIEWS,
} GxView;

/* What is to be drawn. */
typedef struct {
    GPtrArray *reports; /* GxReport, each from one machine and each with entries; a panel each */
    const char *remark; /* a sentence on the recording, or NULL */
    GxShape size;       /* for the views of one size; rank 0 lets the view choose */
    /* For a curve that changes while it is shown: the report whose curves set the axes; or NULL. */
    GxReport *axes_from;
} GxChartInput;

/* "time, bars, …", for help texts. */
const char *gx_view_names(void);

gboolean gx_view_parse(const char *name, GxView *view, GError **error);
const char *gx_view_name(GxView view);
const char *gx_view_label(GxView view); /* translated, with a mnemonic */

/* The error says why the view has nothing to show of these reports. */
gboolean gx_view_check(GxView view, const GPtrArray *reports, GError **error);
GxView gx_view_default(const GPtrArray *reports);

/* The size that a view shows, or speaks of, when the subject names none. */
GxShape gx_view_default_size(GxView view, const GPtrArray *reports);

/* The figure keeps the reports alive, and must be made again when they change. */
GxFigure *gx_view_figure(GxView view, const GxChartInput *input);

/* The fastest block among those that the Blocks view compares; rank 0 if there is none. */
GxShape gx_view_best_block(const GPtrArray *reports, const GxShape *size);

/* A sentence on how far a curve is from the exact one. */
GxText gx_curve_chart_describe_step(const GxPoint *point, double method_error);

/* For the views' own files: a figure's `data`. */
typedef struct GxMetric GxMetric;

typedef struct {
    GPtrArray *reports, *series;
    GArray *sizes; /* from gx_series_sizes() */
    GxShape size;
    GxReport *axes_from;
    GxXAxis *x_axis; /* these two for the views that program/chart/views/line-chart.h draws */
    const GxMetric *metric;
} GxViewData;

/* Each view is a row of the table in views.c, with these functions. A `set_up` sets the figure's
 * `draw`, title and legend. A `check` says whether the view applies, also before any result has
 * come. A `size` is the one shown when the subject names none; rank 0 leaves it to the headline. */
void gx_time_view_set_up(GxFigure *figure, GxViewData *data);
void gx_bars_view_set_up(GxFigure *figure, GxViewData *data);
void gx_speedup_view_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_speedup_view_check(const GPtrArray *reports, GError **error);
void gx_throughput_view_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_throughput_view_check(const GPtrArray *reports, GError **error);
void gx_phases_view_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_phases_view_check(const GPtrArray *reports, GError **error);
void gx_roofline_view_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_roofline_view_check(const GPtrArray *reports, GError **error);
void gx_blocks_view_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_blocks_view_check(const GPtrArray *reports, GError **error);
void gx_traps_view_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_traps_view_check(const GPtrArray *reports, GError **error);
void gx_error_view_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_error_view_check(const GPtrArray *reports, GError **error);
void gx_curve_chart_set_up(GxFigure *figure, GxViewData *data);
gboolean gx_output_view_check(const GPtrArray *reports, GError **error);
GxShape gx_roofline_view_size(const GPtrArray *reports);
GxShape gx_output_view_size(const GPtrArray *reports);

/* The Output view, or NULL if the output is a curve. */
GxFigure *gx_output_view_figure(const GPtrArray *reports, const GxShape *size);

/* For a `check`: whether there is a real GPU's point, run or recorded. */
gboolean gx_view_check_gpu(const GPtrArray *reports, GError **error);

/* A result's times, or its status, in a few words. */
GxText gx_result_describe(const GxResult *result);

/* For a time of a timed result that a busy computer may have left out, such as its first call. */
GxText gx_format_host_time(double ms);

/* Returns gx_report_count_busy() over all the reports. `size` may be NULL. */
guint gx_view_count_busy(const GxViewData *data, const GxShape *size);

/* Returns the text for a chart with nothing to draw: `usual`, unless the computer was busy. */
const char *gx_view_empty_text(const GxViewData *data, const GxShape *size, const char *usual);
