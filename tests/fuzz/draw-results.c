#include "draw-results.h"

#include "common/inspection/inspection-json.h"
#include "common/result/report-formats.h"
#include "program/chart/draw/export.h"
#include "program/chart/draw/plot.h"
#include "program/chart/inspect/inspect-charts.h"
#include "program/chart/views/view-table.h"
#include "program/experiment/panel-grouping.h"

/* Lays the figure out as for an export, but on a surface of one pixel. */
static void draw(const GxFigure *figure)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = cairo_create(surface);
    gx_export_draw(figure, &gx_export_presets[0].style, cr);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

void fuzz_draw_runs(const GPtrArray *runs, GxShape size, GxZoom zoom, guint choice)
{
    g_free(gx_reports_to_csv(runs));
    for (guint i = 0; i < runs->len; i++)
        g_free(gx_report_console(runs->pdata[i]));
    g_autoptr(GPtrArray) panels = gx_group_into_panels(runs, GX_MAX_PANELS);
    if (panels->len == 0 || panels->len > GX_MAX_PANELS)
        return;
    const GxView *view = gx_views[choice % g_strv_length((char **)gx_views)];
    if (!gx_view_check(view, panels, NULL))
        view = gx_view_default(panels);
    g_autoptr(GxFigure) figure =
        gx_view_figure(view, &(GxChartInput){.reports = panels, .size = size});
    figure->zoom = zoom;
    draw(figure);
}

void fuzz_draw_inspection(GxInspection *inspection, guint choice)
{
    g_autoptr(JsonObject) object = json_object_new();
    gx_inspection_write(inspection, object);
    const char *view =
        gx_inspect_view_names[choice % g_strv_length((char **)gx_inspect_view_names)];
    g_autoptr(GxFigure) figure =
        gx_inspect_view_figure(view, (GxInspection *[]){inspection, NULL}, 0, 0, NULL);
    if (figure)
        draw(figure);
}
