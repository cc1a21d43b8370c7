/* Reports sorted into the lines of a chart, each with its label and its pen. */
#pragma once

#include "chart/canvas.h"
#include "core/report.h"

typedef struct {
    const GxReport *report;
    const GxPoint *point; /* any one of its points */
    GPtrArray *entries;   /* GxEntry, by rising size */
    char *label;
    GxPen pen;
} GxSeries;

/* A GPtrArray of GxSeries, in the reports' order. The same label has the same pen in every report.
 * The series point into the reports. */
GPtrArray *gx_series_collect(const GPtrArray *reports);

typedef struct {
    guint joins;   /* the aspects in which the points of one series may differ */
    guint unnamed; /* further aspects that labels leave out */
    gboolean (*takes)(const GxReport *report, const GxPoint *point,
                      gconstpointer data); /* or all */
    gconstpointer data;
} GxSeriesRule;

GPtrArray *gx_series_collect_by(const GPtrArray *reports, const GxSeriesRule *rule);

/* The aspects that tell the series of all the reports apart. */
guint gx_series_aspects(const GPtrArray *reports);

/* The entry at a size, or NULL. */
const GxEntry *gx_series_at(const GxSeries *series, const GxShape *size);

/* The GPU series that stands for its operation in a report: the fastest of our kernels at the
 * largest size, or at `size` if that is given; failing that, the library. NULL when there is none.
 * A NULL operation takes the last that has one. */
const GxSeries *gx_series_featured(const GPtrArray *all, const GxReport *report,
                                   const GxOperation *operation, const GxShape *size);

/* The report's baseline if it ran, or else the plainest CPU variant that did; or NULL. */
const GxVariant *gx_series_rival(const GxSeries *series);

/* A GArray of GxPoint, one for each size in the reports, rising. */
GArray *gx_series_sizes(const GPtrArray *reports);
