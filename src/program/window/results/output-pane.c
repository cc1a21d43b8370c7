#include "program/window/results/output-pane.h"

#include "program/chart/output/output-figure.h"
#include "program/window/results/playback-controls.h"
#include "program/window/results/playback.h"
#include "program/window/results/values-table.h"
#include "program/window/widgets/widget-utils.h"

#include <math.h>

/* The size of the first frame, which is requested before there is a plot to measure. */
#define GUESSED_PIXELS 640

struct _GxOutputPane {
    GtkBox parent;
    GxChartView *chart;
    GxPlaybackControls *controls;
    GxValuesTable *table;
    GtkToggleButton *values;
    GtkWidget *bar;
    GtkLabel *error_label;

    GxClient *client;
    GxReport *report;
    GxShape size;
    const GxReportEntry *main_entry; /* NULL while nothing can be live */
    GxPlayback *playback;
    GxRect viewport_plot; /* the plot when the viewport was last sent */
    guint tick;
    gboolean is_fetching, must_fetch_again;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxOutputPane, gx_output_pane, GTK_TYPE_BOX)

static gboolean evolves(GxOutputPane *self)
{
    return self->main_entry && gx_output_traits(self->main_entry->point.operation)->evolves;
}

static void show_still(GxOutputPane *self)
{
    g_autoptr(GPtrArray) reports = gx_list_of_one(self->report);
    gx_chart_view_set_figure(
        self->chart, gx_view_figure(&gx_output_view, &(GxChartInput){reports, NULL, self->size}));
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
    GxArraySlice slice = gx_values_table_get_slice(self->table);
    if (!self->is_fetching)
        gx_playback_fetch(self->playback, &slice);
    self->is_fetching = TRUE;
}

static void update_viewport(GxOutputPane *self)
{
    GxRect plot = self->viewport_plot = gx_chart_view_get_plot(self->chart);
    double scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    gx_playback_set_viewport(self->playback, gx_chart_view_get_zoom(self->chart),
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
    if (evolves(self) && fabs(plot.width - self->viewport_plot.width) > 0.1 * plot.width)
        update_viewport(self);
    if (figure || gx_playback_controls_is_playing(self->controls))
        return G_SOURCE_CONTINUE;
    self->tick = 0;
    return G_SOURCE_REMOVE;
}

static void on_frame(gpointer data)
{
    GxOutputPane *self = data;
    if (!self->tick)
        self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
}

static void on_fetched(const GxArraySlice *slice, const GxArray *values, gpointer data)
{
    GxOutputPane *self = data;
    gx_values_table_show(self->table, slice, values);
    self->is_fetching = FALSE;
    if (self->must_fetch_again)
        fetch_values(self);
}

static void on_refused(const char *message, gpointer data)
{
    GxOutputPane *self = data;
    self->is_fetching = FALSE;
    gx_label_show(self->error_label, message);
}

/* The last frame stays on screen, and the user's next action starts a new playback. */
static void on_ended(const char *message, gpointer data)
{
    GxOutputPane *self = data;
    end_playback(self);
    gx_playback_controls_pause(self->controls);
    gx_label_show(self->error_label, message);
}

static void send_values(GxOutputPane *self)
{
    JsonObject *values = gx_playback_controls_new_values(self->controls);
    if (values)
        gx_live_request_set(gx_playback_live(self->playback), values);
}

/* Starts the playback if there is none. Returns NULL while nothing can be live. */
static GxLiveRequest *ensure_live(GxOutputPane *self)
{
    if (!self->playback && self->main_entry && self->client &&
        gtk_widget_get_mapped(GTK_WIDGET(self))) {
        GxLiveListener listener = {on_frame, on_fetched, on_refused, on_ended, self};
        gboolean is_race = gx_playback_controls_get_rate(self->controls).is_race;
        gx_label_show(self->error_label, NULL);
        self->playback =
            gx_playback_new(self->client, self->report, &self->size, is_race, &listener);
        if (is_race)
            gx_live_request_reset(gx_playback_live(self->playback));
        send_values(self);
        update_viewport(self);
    }
    return self->playback ? gx_playback_live(self->playback) : NULL;
}

static void on_rate_changed(GxOutputPane *self)
{
    if (gx_playback_controls_is_playing(self->controls) && ensure_live(self))
        gx_live_request_play(ensure_live(self), gx_playback_controls_get_rate(self->controls));
    else if (self->playback)
        gx_live_request_pause(ensure_live(self));
}

static void on_stepped(GxOutputPane *self)
{
    if (ensure_live(self))
        gx_live_request_step(ensure_live(self), 1,
                             gx_playback_controls_get_rate(self->controls).is_race);
}

static void on_reset(GxOutputPane *self)
{
    if (ensure_live(self))
        gx_live_request_reset(ensure_live(self));
}

static void on_race_toggled(GxOutputPane *self)
{
    end_playback(self);
    if (ensure_live(self))
        on_rate_changed(self);
}

static void on_value_changed(GxOutputPane *self)
{
    if (ensure_live(self))
        send_values(self);
}

static void on_zoomed(GxOutputPane *self)
{
    if (ensure_live(self))
        update_viewport(self);
}

static void on_painted(GxOutputPane *self, double x, double y)
{
    if (ensure_live(self))
        gx_playback_paint(self->playback, x, y,
                          gx_playback_controls_brush_is_negative(self->controls));
}

static void on_values_toggled(GxOutputPane *self)
{
    gboolean is_wanted = gtk_toggle_button_get_active(self->values) && self->main_entry;
    const GxPoint *point = is_wanted ? &self->main_entry->point : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self->table), is_wanted);
    if (point) {
        GxZoom zoom = gx_output_traits(point->operation)->zoom_recomputes
                          ? (GxZoom){0}
                          : gx_chart_view_get_zoom(self->chart);
        gx_values_table_set_up(
            self->table, point,
            gx_output_region(point, gx_operation_output(point->operation), zoom));
        ensure_live(self);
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
        ensure_live(self);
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

/* Ends any playback, and sets the pane up for its report, size and client. */
static void start_over(GxOutputPane *self)
{
    end_playback(self);
    self->main_entry = self->report && self->client && !self->report->is_read_only
                           ? gx_playback_main_entry(self->report, &self->size)
                           : NULL;
    /* Playing a correct variant would hide that another one is wrong. */
    if (evolves(self) && has_wrong_result(self->report, &self->size))
        self->main_entry = NULL;
    gx_playback_controls_set_up(self->controls, self->main_entry ? &self->main_entry->point : NULL,
                                evolves(self) && gx_playback_can_race(self->report, &self->size));
    gtk_widget_set_visible(self->bar,
                           self->main_entry &&
                               !gx_output_traits(self->main_entry->point.operation)->is_scalar);
    gtk_toggle_button_set_active(self->values, FALSE);
    gx_chart_view_set_paintable(self->chart, evolves(self));
    gx_label_show(self->error_label, NULL);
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
            gx_output_traits(gx_report_entry(self->report, 0)->point.operation)->needs_room);
}

static void on_unmap(GxOutputPane *self)
{
    end_playback(self);
    gx_playback_controls_pause(self->controls);
}

static void dispose(GObject *object)
{
    GxOutputPane *self = GX_OUTPUT_PANE(object);
    end_playback(self);
    self->main_entry = NULL;
    g_clear_pointer(&self->report, gx_report_unref);
    G_OBJECT_CLASS(gx_output_pane_parent_class)->dispose(object);
}

static void gx_output_pane_class_init(GxOutputPaneClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    changed_signal = gx_signal_new(klass, "changed");
    g_type_ensure(GX_TYPE_CHART_VIEW);
    g_type_ensure(GX_TYPE_PLAYBACK_CONTROLS);
    g_type_ensure(GX_TYPE_VALUES_TABLE);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "results/output-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, chart);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, controls);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, table);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, values);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, bar);
    gtk_widget_class_bind_template_child(widget_class, GxOutputPane, error_label);
    gtk_widget_class_bind_template_callback(widget_class, on_rate_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_stepped);
    gtk_widget_class_bind_template_callback(widget_class, on_reset);
    gtk_widget_class_bind_template_callback(widget_class, on_race_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_value_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_zoomed);
    gtk_widget_class_bind_template_callback(widget_class, on_painted);
    gtk_widget_class_bind_template_callback(widget_class, on_values_toggled);
    gtk_widget_class_bind_template_callback(widget_class, fetch_values);
    gtk_widget_class_bind_template_callback(widget_class, resume);
    gtk_widget_class_bind_template_callback(widget_class, on_unmap);
}

static void gx_output_pane_init(GxOutputPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
