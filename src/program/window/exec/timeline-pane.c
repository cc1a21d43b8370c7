#include "program/window/exec/timeline-pane.h"

#include "program/chart/timeline/timeline-figure.h"
#include "program/chart/timeline/timeline-text.h"
#include "program/window/exec/arguments-pane.h"
#include "program/window/widgets/chart-view.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* While the program runs, the timeline is sorted anew this often, and less often as it grows. */
#define REBUILD_MS 400
#define EVENTS_PER_FURTHER_MS 100
#define ZOOM_FACTOR 2

struct _GxTimelinePane {
    GtkBox parent;
    GtkStack *stack;
    GxChartView *chart;
    GxArgumentsPane *arguments;
    GtkWidget *bar, *launch_buttons, *emulate;
    GtkToggleButton *shows_arrays, *whole_run;
    GtkLabel *heading, *details;

    GxProgramRun *run;
    GxTimeline *timeline; /* NULL until the run has events, or has ended */
    guint selected;       /* an event, or GX_NO_EVENT */
    guint launch;         /* that the selected event is or issued, from 1; or 0 */
    guint marked_line;
    gboolean has_users_zoom, shows_end;
    guint rebuild_source;
};

static guint selected_signal, changed_signal;

G_DEFINE_FINAL_TYPE(GxTimelinePane, gx_timeline_pane, GTK_TYPE_BOX)

static const GxExecEvent *selected_event(GxTimelinePane *self)
{
    return !self->timeline || self->selected == GX_NO_EVENT
               ? NULL
               : GX_EVENT_AT(self->timeline->report, self->selected);
}

/* Returns the first launch of the program's own kernels that a call issued, or that any did if
 * `call` is 0; or GX_NO_EVENT. */
static guint find_launch(GxTimelinePane *self, guint call)
{
    for (guint i = 0; self->timeline && i < self->timeline->n_events; i++) {
        const GxExecEvent *event = GX_EVENT_AT(self->timeline->report, i);
        if (event->kind == GX_EVENT_KERNEL && event->launch > 0 && (!call || event->call == call))
            return i;
    }
    return GX_NO_EVENT;
}

static char *describe_event(GxTimelinePane *self)
{
    const GxExecEvent *event = selected_event(self);
    const GxExecReport *report = self->timeline->report;
    GxText place = gx_timeline_event_place(report, event);
    return g_strjoin(" · ", gx_timeline_event_title(report, event).text,
                     gx_timeline_event_duration(event).text, *place.text ? place.text : NULL, NULL);
}

char *gx_timeline_pane_describe_selection(GxTimelinePane *self)
{
    if (!selected_event(self))
        return g_strdup("");
    /* The Inspect page has its own estimate, for the launch alone and with the cost of launching.
     */
    const GxExecReport *report = self->timeline->report;
    GxText place = gx_timeline_event_place(report, selected_event(self));
    g_autofree char *event =
                        g_strjoin("\n", gx_timeline_event_title(report, selected_event(self)).text,
                                  *place.text ? place.text : NULL, NULL),
                    *arguments = gx_arguments_pane_summarise(self->arguments, "\n");
    return g_strjoin("\n\n", event, arguments, NULL);
}

static void show_selection(GxTimelinePane *self)
{
    const GxExecEvent *event = selected_event(self);
    g_autofree char *heading = event ? describe_event(self) : NULL;
    g_autofree char *details =
        self->launch > 0
            ? gx_arguments_pane_summarise(self->arguments, " · ")
            : g_strdup(event ? "" : _("Scroll to zoom in, and drag to move along the time axis."));
    gtk_label_set_text(self->heading, heading ? heading : _("Click an event to go to its line"));
    gtk_label_set_text(self->details, details);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->heading), heading);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->details), details);

    gboolean shows_arrays = gtk_toggle_button_get_active(self->shows_arrays);
    const char *empty = self->run && !self->shows_end ? "running" : "placeholder";
    gtk_stack_set_visible_child_name(self->stack, !self->timeline ? empty
                                                  : shows_arrays  ? "arrays"
                                                                  : "timeline");
    gtk_widget_set_visible(self->bar, self->timeline && self->timeline->n_events > 0);
    g_signal_emit(self, changed_signal, 0);
}

static void redraw(GxTimelinePane *self)
{
    if (self->timeline)
        gx_chart_view_set_figure(
            self->chart,
            gx_timeline_figure_with_selection(self->timeline, self->selected, self->marked_line));
}

static GxTimeRange shown_range(GxTimelinePane *self)
{
    return gx_timeline_range_of(self->timeline, gx_chart_view_get_zoom(self->chart));
}

static void show_zoom(GxTimelinePane *self)
{
    GxTimeRange range = shown_range(self);
    gtk_toggle_button_set_active(self->whole_run,
                                 range.to_ms - range.from_ms >= self->timeline->duration_ms);
}

static void show_range(GxTimelinePane *self, GxTimeRange range)
{
    gx_chart_view_set_zoom(self->chart, gx_timeline_zoom_to(self->timeline, range));
    show_zoom(self);
}

static void on_zoomed(GxTimelinePane *self)
{
    self->has_users_zoom = TRUE;
    if (self->timeline)
        show_zoom(self);
}

static void on_whole_run_clicked(GxTimelinePane *self)
{
    self->has_users_zoom = gtk_toggle_button_get_active(self->whole_run);
    show_range(self, self->has_users_zoom ? (GxTimeRange){0, self->timeline->duration_ms}
                                          : self->timeline->work_range);
}

/* The buttons zoom about the selected event, if that is in view. */
static void on_zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxTimelinePane *self = GX_TIMELINE_PANE(widget);
    const GxExecEvent *event = selected_event(self);
    GxTimeRange range = shown_range(self);
    double width = range.to_ms - range.from_ms,
           middle = event ? (event->start_ms + event->end_ms) / 2 : -1;
    if (middle < range.from_ms || middle > range.to_ms)
        middle = range.from_ms + width / 2;
    width = g_str_equal(action, "timeline.zoom-in") ? width / ZOOM_FACTOR : width * ZOOM_FACTOR;
    self->has_users_zoom = TRUE;
    show_range(self, (GxTimeRange){middle - width / 2, middle + width / 2});
}

static void select_event(GxTimelinePane *self, guint index)
{
    self->selected = index;
    const GxExecEvent *event = selected_event(self);
    guint kernel = event->kind == GX_EVENT_KERNEL ? index
                   : event->kind == GX_EVENT_CALL && event->call > 0
                       ? find_launch(self, event->call)
                       : GX_NO_EVENT;
    self->launch = kernel == GX_NO_EVENT ? 0 : GX_EVENT_AT(self->timeline->report, kernel)->launch;
    GxTimeRange range = shown_range(self);
    double half = (range.to_ms - range.from_ms) / 2;
    if (event->end_ms < range.from_ms || event->start_ms > range.to_ms)
        show_range(self, (GxTimeRange){event->start_ms - half, event->start_ms + half});
    gx_arguments_pane_show(self->arguments, self->run, self->launch);
    redraw(self);
    show_selection(self);
    g_signal_emit(self, selected_signal, 0);
}

static void on_picked(GxTimelinePane *self)
{
    guint64 index = gx_chart_view_get_pointed_item(self->chart).n[0];
    if (self->timeline && index < self->timeline->n_events)
        select_event(self, (guint)index);
}

/* While the arrays are shown, only launches are worth a step. */
static void on_step(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxTimelinePane *self = GX_TIMELINE_PANE(widget);
    guint next = self->timeline ? gx_timeline_step(self->timeline, self->selected,
                                                   g_str_equal(action, "timeline.previous"),
                                                   gtk_toggle_button_get_active(self->shows_arrays))
                                : GX_NO_EVENT;
    if (next != GX_NO_EVENT)
        select_event(self, next);
}

guint gx_timeline_pane_choose_launch(GxTimelinePane *self)
{
    guint first = self->launch == 0 ? find_launch(self, 0) : GX_NO_EVENT;
    if (first != GX_NO_EVENT)
        select_event(self, first);
    return self->launch;
}

static void on_arrays_toggled(GxTimelinePane *self)
{
    if (gtk_toggle_button_get_active(self->shows_arrays))
        gx_timeline_pane_choose_launch(self);
    show_selection(self);
}

static void rebuild(gpointer pane)
{
    GxTimelinePane *self = pane;
    self->rebuild_source = 0;
    gboolean keeps_range =
        self->timeline && self->has_users_zoom && !gtk_toggle_button_get_active(self->whole_run);
    GxTimeRange range = keeps_range ? shown_range(self) : (GxTimeRange){0};
    g_clear_pointer(&self->timeline, gx_timeline_unref);
    self->timeline = gx_timeline_new(self->run->request->report);
    show_range(self, keeps_range            ? range
                     : self->has_users_zoom ? (GxTimeRange){0, self->timeline->duration_ms}
                                            : self->timeline->work_range);
    gboolean has_launch = self->shows_end && find_launch(self, 0) != GX_NO_EVENT;
    gtk_widget_set_sensitive(self->launch_buttons, has_launch);
    gtk_widget_set_visible(self->launch_buttons, self->run->is_on_emulator);
    gtk_widget_set_visible(self->emulate, self->shows_end && !self->run->is_on_emulator);
    gx_arguments_pane_show(self->arguments, self->run, self->launch);
    redraw(self);
    show_selection(self);
}

static void on_run_changed(GxTimelinePane *self)
{
    const GxExecReport *report = self->run->request->report;
    guint count = report->events->len;
    gboolean has_news = count > (self->timeline ? self->timeline->n_events : 0);
    if (!self->shows_end && !gx_program_run_is_running(self->run)) {
        self->shows_end = TRUE;
        g_clear_handle_id(&self->rebuild_source, g_source_remove);
        if (count > 0 || report->exit_status >= 0)
            rebuild(self);
        else
            show_selection(self);
    } else if (has_news && !self->rebuild_source) {
        self->rebuild_source =
            g_timeout_add_once(REBUILD_MS + count / EVENTS_PER_FURTHER_MS, rebuild, self);
    }
}

static void forget_run(GxTimelinePane *self)
{
    g_clear_handle_id(&self->rebuild_source, g_source_remove);
    if (self->run)
        g_signal_handlers_disconnect_by_data(self->run, self);
    g_clear_object(&self->run);
    g_clear_pointer(&self->timeline, gx_timeline_unref);
    self->selected = GX_NO_EVENT;
    self->launch = 0;
    self->has_users_zoom = self->shows_end = FALSE;
}

void gx_timeline_pane_set_run(GxTimelinePane *self, GxProgramRun *run)
{
    forget_run(self);
    if (g_set_object(&self->run, run))
        g_signal_connect_swapped(run, "changed", G_CALLBACK(on_run_changed), self);
    gtk_toggle_button_set_active(self->shows_arrays, FALSE);
    gx_arguments_pane_show(self->arguments, NULL, 0);
    show_selection(self);
}

void gx_timeline_pane_mark_line(GxTimelinePane *self, guint line)
{
    if (line == self->marked_line)
        return;
    self->marked_line = line;
    redraw(self);
}

guint gx_timeline_pane_get_line(GxTimelinePane *self)
{
    const GxExecEvent *event = selected_event(self);
    return event && gx_timeline_event_is_in_first_source(self->timeline->report, event)
               ? event->line
               : 0;
}

const GxFigure *gx_timeline_pane_get_figure(GxTimelinePane *self)
{
    gboolean shows_arrays = gtk_toggle_button_get_active(self->shows_arrays);
    return !self->timeline ? NULL
           : shows_arrays  ? gx_arguments_pane_get_figure(self->arguments)
                           : gx_chart_view_get_figure(self->chart);
}

char *gx_timeline_pane_suggest_name(GxTimelinePane *self)
{
    g_autofree char *program =
        self->run ? gx_exec_job_program_name(self->run->request->report->job) : g_strdup("program");
    return g_strconcat(
        program, gtk_toggle_button_get_active(self->shows_arrays) ? "-array" : "-timeline", NULL);
}

static void dispose(GObject *object)
{
    forget_run(GX_TIMELINE_PANE(object));
    G_OBJECT_CLASS(gx_timeline_pane_parent_class)->dispose(object);
}

static void gx_timeline_pane_class_init(GxTimelinePaneClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    selected_signal = gx_signal_new(klass, "selected");
    changed_signal = gx_signal_new(klass, "changed");
    g_type_ensure(GX_TYPE_CHART_VIEW);
    g_type_ensure(GX_TYPE_ARGUMENTS_PANE);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "exec/timeline-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, stack);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, chart);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, arguments);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, bar);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, launch_buttons);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, emulate);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, shows_arrays);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, whole_run);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, heading);
    gtk_widget_class_bind_template_child(widget_class, GxTimelinePane, details);
    gtk_widget_class_bind_template_callback(widget_class, on_picked);
    gtk_widget_class_bind_template_callback(widget_class, on_zoomed);
    gtk_widget_class_bind_template_callback(widget_class, on_whole_run_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_arrays_toggled);
    gtk_widget_class_bind_template_callback(widget_class, show_selection);
    gtk_widget_class_install_action(widget_class, "timeline.previous", NULL, on_step);
    gtk_widget_class_install_action(widget_class, "timeline.next", NULL, on_step);
    gtk_widget_class_install_action(widget_class, "timeline.zoom-in", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "timeline.zoom-out", NULL, on_zoom);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Up, 0, "timeline.previous",
                                        NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Down, 0, "timeline.next", NULL);
}

static void gx_timeline_pane_init(GxTimelinePane *self)
{
    self->selected = GX_NO_EVENT;
    gtk_widget_init_template(GTK_WIDGET(self));
}
