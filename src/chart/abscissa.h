/* What a line chart's x axis shows (the size, the block or one parameter), and the results grouped
 * into lines along it. */
#pragma once

#include "chart/axis.h"
#include "chart/series.h"

typedef struct {
    guint along;       /* the one GxAspect that the axis shows */
    GPtrArray *series; /* GxSeries, each with its entries sorted by x */
    GArray *places;    /* GxPoint: one for each distinct x, in rising order */
} GxAbscissa;

/* Returns the GxAspect to put on the x axis: the size, unless there is only one size and a
 * parameter takes three or more values. */
guint gx_abscissa_choose(const GPtrArray *reports);

/* Returns a new axis, which points into the reports. `grouping` must let at least `along` vary. */
GxAbscissa *gx_abscissa_new(const GPtrArray *reports, guint along, const GxSeriesRule *rule);
void gx_abscissa_free(GxAbscissa *abscissa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxAbscissa, gx_abscissa_free)

/* Returns the point's position on the axis. On an axis that is not continuous, positions are evenly
 * spaced. */
double gx_abscissa_x(const GxAbscissa *abscissa, const GxPoint *point);

/* Whether a position between two measured ones has a meaning. It has none between the sizes 64x32x8
 * and 8x32x64. */
gboolean gx_abscissa_is_scale(const GxAbscissa *abscissa);

/* Returns "size 512 × 512", "block 256" or "stride = 4". */
GxText gx_abscissa_text(const GxAbscissa *abscissa, const GxPoint *point);

/* Sets the range, ticks and title of `axis`. There must be at least one point. */
void gx_abscissa_init_axis(const GxAbscissa *abscissa, GxAxis *axis, double room);

/* The position and the time at which a series overtakes its baseline for good, interpolated between
 * the measurements on either side. Both are NAN if there is no such crossing. */
typedef struct {
    double x, ms;
} GxCrossover;

GxCrossover gx_abscissa_crossover(const GxAbscissa *abscissa, const GxSeries *series,
                                  gboolean with_copies);
