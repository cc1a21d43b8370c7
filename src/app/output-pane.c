#include "app/output-pane.h"

#include "app/chart-view.h"

struct _GxOutputPane {
    AdwBin parent;
    GxChartView *chart;
    GxClient *client;
    gboolean busy;
};

G_DEFINE_FINAL_TYPE(GxOutputPane, gx_output_pane, ADW_TYPE_BIN)

void gx_output_pane_set_client(GxOutputPane *self, GxClient *client)
{
    self->client = client;
}

void gx_output_pane_set_busy(GxOutputPane *self, gboolean busy)
{
    self->busy = busy;
}

void gx_output_pane_show(GxOutputPane *self, const GxSubject *subject)
{
    gx_chart_view_set_figure(self->chart, gx_view_figure(GX_VIEW_OUTPUT, subject));
}

const GxFigure *gx_output_pane_get_figure(GxOutputPane *self)
{
    return gx_chart_view_get_figure(self->chart);
}

static void gx_output_pane_class_init(GxOutputPaneClass *klass)
{
}

static void gx_output_pane_init(GxOutputPane *self)
{
    self->chart = g_object_new(GX_TYPE_CHART_VIEW, "name", "output-chart", "content-width", 520,
                               "content-height", 330, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->chart));
}
