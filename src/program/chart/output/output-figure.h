/* Arrays as pictures, in the look that suits their operation. Still results, live frames and races
 * are all lists of panels, so one renderer draws them. */
#pragma once

#include "common/output/preview.h"
#include "program/chart/draw/figure.h"

typedef struct {
    GxPoint point;
    const char *heading; /* what computed it, */
    const char *line;    /* and where, or how far it has got */
    /* GxPreview: of the output, and of the inputs if they are to be shown. Each is drawn where its
     * region lies, later ones over earlier ones, so a zoomed detail goes after the whole. */
    GPtrArray *previews;
    /* For GX_OUTPUT_ESCAPE: the point that the last preview is of, if that is not `point`. */
    GxPoint detail;
    gboolean is_wrong;
    double error;      /* from the reference, for GX_OUTPUT_NUMBER */
    double busy_lanes; /* from gx_count_busy_lanes(), or 0 */
} GxOutputPanel;

typedef struct {
    double low, high;
} GxRange;

/* The panels all have one look, which is not GX_OUTPUT_NONE or GX_OUTPUT_FUNCTION. `range` fixes
 * the colours, or a line's y axis, of a field that evolves, and then its start is not drawn beside
 * it. The figure copies the panels, and has a title and a note. The caller sets its caption.
 *
 * The zoom's x runs over the columns, and for a field its y over the rows, the last at the bottom.
 */
GxFigure *gx_output_figure(const GxOutputPanel *panels, guint count, const GxRange *range);

/* The elements of an array that a zoom shows, in its first layer. */
GxRegion gx_output_region(const GxPoint *point, guint array, GxZoom zoom);

/* For GX_OUTPUT_ESCAPE: the parameters that make a picture of what a zoom shows. */
JsonObject *gx_output_plane_values(const GxPoint *point, GxZoom zoom);

/* The range that suits a field that evolves from this start, which may be NULL. */
GxRange gx_output_range_from(const GxPoint *point, const GxPreview *start);
