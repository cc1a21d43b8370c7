#include "app/output-pane.h"

#include "app/playback.h"
#include "app/transport.h"
#include "app/values-table.h"
#include "app/widgets.h"
#include "chart/output.h"

#include <glib/gi18n.h>
#include <math.h>

/* The size of the first frame, which is requested before there is a plot to measure. */
#define GUESSED_PIXELS 640

struct _GxOutputPane {
    GtkBox parent;
    GxChartView *chart;
    GxTransport *transport;
    GxValuesTable *table;
    GtkToggleButton *values;
    GtkWidget *bar;
    GtkLabel *trouble;

    GxClient *client;
    GxReport *report;
    GxShape size;
    const GxEntry *lead; /* from gx_playback_lead(); NULL while nothing can be live */
    GxPlayback *playback;
    GxRect looked_at; /* the plot when the viewport was last sent */
    guint tick;
    gboolean is_fetching, must_fetch_again;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxOutputPane, gx_output_pane, GTK_TYPE_BOX)

static gboolean evolves(GxOutputPane *self)
{
    return self->lead && gx_live_evolves(self->lead->point.operation);
}

static void show_still(GxOutputPane *self)
{
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, self->report);
    gx_chart_view_set_figure(
        self->chart, gx_view_figure(GX_VIEW_OUTPUT, &(GxSubject){reports, NULL, self->size}));
}

static void end_playback(GxOutputPane *self)
{
    if (self->tick)
        gtk_widget_remove_tick_callback(GTK_WIDGET(self), self->tick);
    self->tick = 0;
    self->is_fetching = FALSE;
    g_clear_pointer(&self->playback, gx_playback_free);
}

/* Only one request for values is pending at a time, so that they do not pile up on a slow
 * connection. */
static void fetch_values(GxOutputPane *self)
{
    if (!self->playback || !gtk_toggle_button_get_active(self->values))
        return;
    self->must_fetch_again = self->is_fetching;
    GxExcerpt excerpt = gx_values_table_get_excerpt(self->table);
    if (!self->is_fetching)
        gx_playback_fetch(self->playback, &excerpt);
    self->is_fetching = TRUE;
}

static void look(GxOutputPane *self)
{
    GxRect plot = self->looked_at = gx_chart_view_get_plot(self->chart);
    double scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    gx_playback_look(self->playback, gx_chart_view_get_zoom(self->chart),
                     plot.width > 0 ? (guint)ceil(scale * plot.width) : GUESSED_PIXELS,
                     plot.width > 0 ? (guint)ceil(scale * plot.height) : GUESSED_PIXELS);
}

/* Frames are taken at the screen's rate, and the runner makes no more than are taken. */
static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    GxOutputPane *self = GX_OUTPUT_PANE(widget);
    GxFigure *figure = gx_playback_take_figure(self->playback);
    GxRect plot = gx_chart_view_get_plot(self->chart);
    if (figure) {
        gx_chart_view_set_figure(self->chart, figure);
        fetch_values(self);
    }
    if (evolves(self) && fabs(plot.width - self->looked_at.width) > 0.1 * plot.width)
        look(self);
    if (figure || gx_transport_is_playing(self->transport))
        return G_SOURCE_CONTINUE;
    self->tick = 0;
    return G_SOURCE_REMOVE;
}

static void on_frame_came(gpointer data)
{
    GxOutputPane *self = data;
    if (!self->tick)
        self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
}

static void on_fetched(const GxExcerpt *excerpt, const GxArray *values, gpointer data)
{
    GxOutputPane *self = data;
    gx_values_table_show(self->table, excerpt, values);
    self->is_fetching = FALSE;
    if (self->must_fetch_again)
        fetch_values(self);
}

static void on_refused(const char *message, gpointer data)
{
    GxOutputPane *self = data;
    self->is_fetching = FALSE;
    gx_label_show(self->trouble, message);
}

/* The last frame stays on screen, and the user's next action starts a new playback. */
static void on_ended(const char *message, gpointer data)
{
    GxOutputPane *self = data;
    end_playback(self);
    gx_transport_pause(self->transport);
    gx_label_show(self->trouble, message);
}

static void send_values(GxOutputPane *self)
{
    JsonObject *values = gx_transport_new_values(self->transport);
    if (values)
        gx_live_set(gx_playback_live(self->playback), values);
}

/* Starts the playback if there is none. Returns NULL while nothing can be live. */
static GxLive *go_live(GxOutputPane *self)
{
    if (!self->playback && self->lead && self->client && gtk_widget_get_mapped(GTK_WIDGET(self))) {
        GxLiveListener listener = {on_frame_came, on_fetched, on_refused, on_ended, self};
        gboolean is_race = gx_transport_get_pace(self->transport).is_race;
        gx_label_show(self->trouble, NULL);
        self->playback =
            gx_playback_new(self->client, self->report, &self->size, is_race, &listener);
        if (is_race)
            gx_live_reset(gx_playback_live(self->playback));
        send_values(self);
        look(self);
    }
    return self->playback ? gx_playback_live(self->playback) : NULL;
}

static void on_pace_changed(GxOutputPane *self)
{
    if (gx_transport_is_playing(self->transport) && go_live(self))
        gx_live_play(go_live(self), gx_transport_get_pace(self->transport));
    else if (self->playback)
        gx_live_pause(go_live(self));
}

static void on_stepped(GxOutputPane *self)
{
    if (go_live(self))
        gx_live_step(go_live(self), 1, gx_transport_get_pace(self->transport).is_race);
}

static void on_reset(GxOutputPane *self)
{
    if (go_live(self))
        gx_live_reset(go_live(self));
}

static void on_race_toggled(GxOutputPane *self)
{
    end_playback(self);
    if (go_live(self))
        on_pace_changed(self);
}

static void on_value_changed(GxOutputPane *self)
{
    if (go_live(self))
        send_values(self);
}

static void on_zoomed(GxOutputPane *self)
{
    if (go_live(self))
        look(self);
}

static void on_painted(GxOutputPane *self, double x, double y)
{
    if (go_live(self))
        gx_playback_paint(self->playback, x, y, gx_transport_brush_is_negative(self->transport));
}

static void on_values_toggled(GxOutputPane *self)
{
    gboolean is_wanted = gtk_toggle_button_get_active(self->values) && self->lead;
    const GxPoint *point = is_wanted ? &self->lead->point : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self->table), is_wanted);
    if (point) {
        GxZoom zoom = point->operation->look == GX_LOOK_ESCAPE
                          ? (GxZoom){0}
                          : gx_chart_view_get_zoom(self->chart);
        gx_values_table_set_up(
            self->table, point,
            gx_output_region(point, gx_operation_output(point->operation), zoom));
        go_live(self);
        fetch_values(self);
    }
    g_signal_emit(self, changed_signal, 0);
}

/* A simulation is live from the start, so that its picture does not change when the pointer first
 * touches it. */
static void resume(GxOutputPane *self)
{
    if (evolves(self) || !gx_zoom_is_whole(gx_chart_view_get_zoom(self->chart)) ||
        gtk_toggle_button_get_active(self->values))
        go_live(self);
}

static gboolean has_wrong_result(const GxReport *report, const GxShape *size)
{
    for (guint i = 0; i < report->entries->len; i++) {
        const GxResult *result = gx_report_entry(report, i)->result;
        if (result && result->status >= GX_STATUS_WRONG &&
            gx_shape_is_like(&result->point.size, size))
            return TRUE;
    }
    return FALSE;
}

static void start_over(GxOutputPane *self)
{
    end_playback(self);
    self->lead = self->report && self->client && !self->report->is_still
                     ? gx_playback_lead(self->report, &self->size)
                     : NULL;
    /* Playing a correct variant would hide that another one is wrong. */
    if (evolves(self) && has_wrong_result(self->report, &self->size))
        self->lead = NULL;
    gx_transport_set_up(self->transport, self->lead ? &self->lead->point : NULL,
                        evolves(self) && gx_playback_can_race(self->report, &self->size));
    gtk_widget_set_visible(self->bar,
                           self->lead && self->lead->point.operation->look != GX_LOOK_NUMBER);
    gtk_toggle_button_set_active(self->values, FALSE);
    gx_chart_view_set_paintable(self->chart, evolves(self));
    gx_label_show(self->trouble, NULL);
    if (self->report)
        show_still(self);
    resume(self);
    g_signal_emit(self, changed_signal, 0);
}

void gx_output_pane_set_client(GxOutputPane *self, GxClient *client)
{
    if (client == self->client)
        return;
    self->client = client;
    start_over(self);
}

void gx_output_pane_show(GxOutputPane *self, GxReport *report, const GxShape *size)
{
    if (report == self->report && gx_shape_equal(size, &self->size)) {
        if (!self->playback)
            show_still(self);
        return;
    }
    GxReport *before = self->report;
    self->report = gx_report_ref(report);
    self->size = *size;
    gx_chart_view_set_zoom(self->chart, (GxZoom){0});
    start_over(self);
    g_clear_pointer(&before, gx_report_unref);
}

GxChartView *gx_output_pane_get_chart(GxOutputPane *self)
{
    return self->chart;
}

gboolean gx_output_pane_wants_room(GxOutputPane *self)
{
    return gtk_toggle_button_get_active(self->values) ||
           (self->report &&
            gx_report_entry(self->report, 0)->point.operation->look >= GX_LOOK_PICTURE);
}

static void map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(gx_output_pane_parent_class)->map(widget);
    resume(GX_OUTPUT_PANE(widget));
}

static void unmap(GtkWidget *widget)
{
    GxOutputPane *self = GX_OUTPUT_PANE(widget);
    end_playback(self);
    gx_transport_pause(self->transport);
    GTK_WIDGET_CLASS(gx_output_pane_parent_class)->unmap(widget);
}

static void dispose(GObject *object)
{
    GxOutputPane *self = GX_OUTPUT_PANE(object);
    end_playback(self);
    self->lead = NULL;
    g_clear_pointer(&self->report, gx_report_unref);
    G_OBJECT_CLASS(gx_output_pane_parent_class)->dispose(object);
}

static void gx_output_pane_class_init(GxOutputPaneClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    changed_signal = gx_signal_new(klass, "changed");
    g_type_ensure(GX_TYPE_CHART_VIEW);
    g_type_ensure(GX_TYPE_TRANSPORT);
    g_type_ensure(GX_TYPE_VALUES_TABLE);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->map = map;
    widget_class->unmap = unmap;
    gtk_widget_class_set_template_from_resource(widget_class, GX_RESOURCE_PREFIX "output-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, chart);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, transport);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, table);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, values);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, bar);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, trouble);
    gtk_widget_class_bind_template_callback(widget_class, on_pace_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_stepped);
    gtk_widget_class_bind_template_callback(widget_class, on_reset);
    gtk_widget_class_bind_template_callback(widget_class, on_race_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_value_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_zoomed);
    gtk_widget_class_bind_template_callback(widget_class, on_painted);
    gtk_widget_class_bind_template_callback(widget_class, on_values_toggled);
    gtk_widget_class_bind_template_callback(widget_class, fetch_values);
}

static void gx_output_pane_init(GxOutputPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
