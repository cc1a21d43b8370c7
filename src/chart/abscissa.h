/* What runs along a chart's x axis (the size, the block or one parameter), and the results sorted
 * into lines along it. */
#pragma once

#include "chart/axis.h"
#include "chart/series.h"

typedef struct {
    guint along;       /* one GxAspect */
    GPtrArray *series; /* GxSeries, with their entries by rising x */
    GArray *places;    /* GxPoint, one for each x, rising */
} GxAbscissa;

/* The size, unless there is only one and a parameter takes three or more values. */
guint gx_abscissa_choose(const GPtrArray *reports);

/* `rule` joins at least the aspect `along`. It points into the reports. */
GxAbscissa *gx_abscissa_new(const GPtrArray *reports, guint along, const GxSeriesRule *rule);
void gx_abscissa_free(GxAbscissa *abscissa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxAbscissa, gx_abscissa_free)

double gx_abscissa_x(const GxAbscissa *abscissa, const GxPoint *point);

/* Whether a value between two places means anything. It does not between 64x32x8 and 8x32x64. */
gboolean gx_abscissa_is_scale(const GxAbscissa *abscissa);

/* "size 512 × 512", "block 256" or "stride = 4". */
GxText gx_abscissa_text(const GxAbscissa *abscissa, const GxPoint *point);

/* It needs at least one place. */
void gx_abscissa_init_axis(const GxAbscissa *abscissa, GxAxis *axis, double room);

/* Where the series gets ahead of its rival for good, interpolated between the two places around
 * it. NAN when the two do not cross so. */
typedef struct {
    double x, ms;
} GxCrossover;

GxCrossover gx_abscissa_crossover(const GxAbscissa *abscissa, const GxSeries *series,
                                  gboolean with_copies);
