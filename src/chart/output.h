/* Arrays as pictures, in the look that suits their operation. Still results, live frames and races
 * are all lists of panels, so one renderer draws them. */
#pragma once

#include "chart/figure.h"
#include "core/machine.h"
#include "core/preview.h"

#define GX_OUTPUT_MAX_PANELS 32 /* for GX_LOOK_NUMBER; the other looks have room for 4 */

typedef struct {
    GxPoint point;
    const char *heading; /* where it ran, or NULL */
    const char *line;    /* under the heading, such as a step counter; or NULL */
    /* GxPreview: of the output, and of the inputs if they are to be shown (for a line that evolves,
     * as a ghost). Each is drawn where its region lies, later ones over earlier ones of the same
     * array, so a zoomed detail goes after the whole. NULL or empty before any has come. */
    const GPtrArray *previews;
    gboolean is_wrong;
    double busy_lanes; /* from gx_reduce_busy_lanes(), or 0 */
} GxOutputPanel;

/* A fixed range for the output's colours, or for a line's y axis. Values far outside it are drawn
 * as a blow-up. */
typedef struct {
    double low, high;
} GxRange;

/* The panels all have one look, which is not GX_LOOK_NONE or GX_LOOK_FUNCTION. Without `range`, it
 * is fitted to the previews. The figure copies the panels, and has a title and a note (with the
 * stability number, where there is one), which the caller may replace. The caller sets its caption
 * and its zoom.
 *
 * Drawing it sets the canvas's `plot` to where an array is. The zoom's x runs over the columns, and
 * for a field its y runs over the rows, the last at the bottom. */
GxFigure *gx_output_figure(const GxOutputPanel *panels, guint count, const GxRange *range);

/* The elements of an array that a zoom shows, in its first layer. */
GxRegion gx_output_region(const GxPoint *point, guint array, GxZoom zoom);

/* The range that suits a field that evolves from this start. */
GxRange gx_output_range_from(const GxPoint *point, const GxPreview *start);

/* "r = 0.2; the scheme is stable up to 0.25.", or NULL if the operation has no such number. */
char *gx_output_stability(const GxPoint *point, gboolean *is_past_limit);

/* "CPU: …", "GPU: …", or that it is the emulator. */
char *gx_output_heading(const GxMachine *machine, const GxPoint *point);
