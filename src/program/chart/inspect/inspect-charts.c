#include "program/chart/inspect/inspect-charts.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "program/chart/inspect/inspect-text.h"

#include <glib/gi18n.h>

const char *const gx_inspect_view_names[] = {"launch", "occupancy", "memory", "warp",
                                             "why",    "faults",    NULL};

gboolean gx_inspect_view_check(const char *view, GError **error)
{
    return !view || gx_strv_choose(gx_inspect_view_names, view,
                                   _("There is no view “%s”. Choose from: %s."), error) >= 0;
}

static GxFigure *draw_warp(GxInspection *inspection, int number, GError **error)
{
    GxWaste waste = gx_waste_find(inspection);
    g_free(waste.sentence);
    const GxMemoryRequest *request = gx_inspect_worst_request(inspection, waste.line);
    if (number == 0)
        return gx_warp_figure(inspection,
                              request ? request : gx_inspect_worst_request(inspection, -1));
    g_autoptr(GArray) lines = gx_inspect_lines_in_order(inspection);
    GX_FOR_ALL (guint, index, lines)
        if (GX_LINE_AT(inspection, *index)->line == number &&
            gx_inspect_worst_request(inspection, *index))
            return gx_warp_figure(inspection, gx_inspect_worst_request(inspection, *index));
    return gx_refuse_null(error, _("Line %d made no access to global or shared memory."), number);
}

GxFigure *gx_inspect_view_figure(const char *view, GxInspection *const kernels[2], int line,
                                 int layer, GError **error)
{
    if (layer < 0 || layer >= gx_launch_map_layers(kernels[0]))
        return gx_refuse_null(error, _("There is no layer %d: the last is %d."), layer,
                              (int)gx_launch_map_layers(kernels[0]) - 1);
    if (!view || g_str_equal(view, "memory"))
        return gx_annotated_source_figure(kernels, (GxShape){0});
    if (g_str_equal(view, "launch"))
        return gx_launch_map_figure(kernels[0], (GxShape){0}, layer);
    if (g_str_equal(view, "why"))
        return gx_why_figure(kernels);
    if (g_str_equal(view, "occupancy"))
        return gx_occupancy_figure(kernels[0]);
    return g_str_equal(view, "warp") ? draw_warp(kernels[0], line, error)
                                     : gx_findings_figure(kernels);
}
