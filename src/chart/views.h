/* The charts that can be made from results. */
#pragma once

#include "chart/figure.h"
#include "chart/series.h"

typedef enum {
    GX_VIEW_TIME,
    GX_VIEW_BARS,
    GX_VIEW_OUTPUT,
    GX_N_VIEWS,
} GxView;

/* What is to be drawn. */
typedef struct {
    GPtrArray *reports; /* GxReport, each from one machine and each with entries; a panel each */
    const char *remark; /* a sentence on the recording, or NULL */
    GxShape size;       /* for the views of one size; rank 0 lets the view choose */
} GxSubject;

gboolean gx_view_parse(const char *name, GxView *view, GError **error);
const char *gx_view_name(GxView view);
const char *gx_view_label(GxView view); /* translated, with a mnemonic */

/* The error says why the view has nothing to show of these reports. */
gboolean gx_view_check(GxView view, const GPtrArray *reports, GError **error);
GxView gx_view_default(const GPtrArray *reports);

/* The size that a view shows, or speaks of, when the subject names none. */
GxShape gx_view_default_size(GxView view, const GPtrArray *reports);

/* The figure keeps the reports alive, and must be made again when they change. */
GxFigure *gx_view_figure(GxView view, const GxSubject *subject);

/* For the views' own files: a figure's `data`. */
typedef struct {
    GPtrArray *reports, *series;
    GArray *sizes; /* from gx_series_sizes() */
    GxShape size;
} GxViewData;

void gx_time_view_set_up(GxFigure *figure, const GxViewData *data);
void gx_bars_view_set_up(GxFigure *figure, const GxViewData *data);
void gx_output_view_set_up(GxFigure *figure, const GxViewData *data);

/* A result's times, or its status, in a few words. */
GxText gx_view_describe(const GxResult *result);
