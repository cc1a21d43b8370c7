/* The input of an Output figure: for each point that it shows, the previews of that point's arrays
 * and their headings. */
#pragma once

#include "common/output/preview.h"

/* The arrays of one point. */
typedef struct {
    GxPoint point;
    const char *heading;    /* what computed the output */
    const char *subheading; /* where it was computed */
    /* GxPreview: of the output, and of the inputs if they are to be shown. Each is drawn where its
     * region lies, later ones over earlier ones, so a zoomed detail goes after the whole. */
    GPtrArray *previews;
    /* If zooming recomputes the output: the point that the last preview is of. Otherwise zeros. */
    GxPoint detail;
    gboolean is_wrong;
    double error;      /* against the reference */
    double busy_lanes; /* as in GxReportEntry */
} GxOutputPanel;

typedef struct {
    double low, high;
} GxRange;
