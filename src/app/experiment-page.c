#include "app/experiment-page.h"

#include "app/controls.h"
#include "app/widgets.h"
#include "client/execution.h"
#include "client/recording.h"

#include <glib/gi18n.h>

/* Drawing takes a core from the CPU variants that are being timed, so it is done seldom. A curve
 * arrives while its point is checked, when nothing is timed, and can be drawn more often. */
#define REDRAW_MS 200
#define CURVE_REDRAW_MS 40

struct _GxExperimentPage {
    AdwBin parent;
    GxControls *controls;
    GxResultsView *results;
    GtkStack *buttons;
    GtkWidget *run, *stop;
    GtkLabel *status, *trouble;
    GtkProgressBar *progress;
    GSimpleActionGroup *actions;

    GxClient *client;
    GxMachine *machine;
    const GxDevice *device;
    GxJob *job;   /* as the controls have it now, */
    GxPlan *plan; /* and its plan */
    GxExecution *execution;
    gboolean has_news;       /* that the chart does not show yet */
    gboolean runs_when_read; /* Run was pressed while a file was being read */
    guint redraw_source;
};

static guint chart_changed_signal;

G_DEFINE_FINAL_TYPE(GxExperimentPage, gx_experiment_page, ADW_TYPE_BIN)

static void enable(GxExperimentPage *self, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name)), enabled);
}

static void update_actions(GxExperimentPage *self)
{
    gboolean running = self->execution != NULL;
    GtkWidget *button = running ? self->stop : self->run;
    gboolean had_focus = gtk_widget_is_focus(running ? self->run : self->stop);
    enable(self, "run",
           !running && self->plan &&
               (!gx_plan_refusal(self->plan) || gx_controls_are_reading(self->controls)));
    enable(self, "demo", !running && self->plan);
    gx_results_view_set_client(self->results, running ? NULL : self->client);
    enable(self, "run-skipped", !running);
    enable(self, "stop", running);
    gtk_stack_set_visible_child(self->buttons, button);
    if (had_focus)
        gtk_widget_grab_focus(button);
}

static void replan(GxExperimentPage *self)
{
    if (!self->machine)
        return;
    g_clear_pointer(&self->job, gx_job_unref);
    g_clear_pointer(&self->plan, gx_plan_free);
    self->job = gx_controls_new_job(self->controls);
    gx_job_set(self->job, "device", self->device->id);
    self->plan = gx_plan_new(self->job, self->machine);
    gx_controls_show_plan(self->controls, self->plan);
    update_actions(self);
    if (self->execution)
        return;

    guint count = self->plan->points->len;
    if (count > 0 && self->device->kind == GX_DEVICE_EMULATOR)
        gx_recording_prepare(g_array_index(self->plan->points, GxPoint, 0).operation);
    gtk_progress_bar_set_fraction(self->progress, 0);
    gtk_label_set_text(
        self->status,
        gx_controls_are_reading(self->controls) ? _("Reading a file…")
        : count == 0                            ? _("Mend what is marked in red")
                     : gx_text(ngettext("%u point to run", "%u points to run", count), count).text);
}

static GxText describe_progress(const GxExecution *execution)
{
    const GxPoint *point = execution->current;
    if (execution->outcome == GX_OUTCOME_FINISHED)
        return gx_text(_("Finished: %u of %u"), execution->n_done, execution->n_total);
    if (execution->outcome != GX_OUTCOME_RUNNING)
        return gx_text(_("Stopped after %u of %u"), execution->n_done, execution->n_total);
    if (!point)
        return gx_text("%s", _("Starting…"));
    GxShape size = gx_shape_is_cube(&point->size) ? (GxShape){1, {point->size.n[0]}} : point->size;
    return gx_text(_("%u of %u: %s at %s"), execution->n_done, execution->n_total,
                   point->variant->name, gx_format_shape(&size).text);
}

/* The earlier results stay until this run has something of its own to show. */
static void show_progress(GxExperimentPage *self)
{
    const GxExecution *execution = self->execution;
    g_clear_handle_id(&self->redraw_source, g_source_remove);
    gtk_label_set_text(self->status, describe_progress(execution).text);
    gtk_progress_bar_set_fraction(self->progress,
                                  (double)execution->n_done / MAX(execution->n_total, 1));
    if (!self->has_news)
        return;

    self->has_news = FALSE;
    gboolean is_new = execution->report != gx_results_view_get_report(self->results);
    gx_results_view_show(self->results, execution->report);
    if (is_new)
        g_signal_emit(self, chart_changed_signal, 0);
}

static void on_redraw_due(gpointer data)
{
    GX_EXPERIMENT_PAGE(data)->redraw_source = 0;
    show_progress(data);
}

static void on_progress(GxExecution *execution, gpointer data)
{
    GxExperimentPage *self = data;
    self->has_news |= execution->news != GX_NEWS_NONE;
    if (execution->outcome != GX_OUTCOME_RUNNING) {
        show_progress(self);
        gx_label_show(self->trouble, execution->message);
        g_clear_pointer(&self->execution, gx_execution_free);
        update_actions(self);
    } else if (self->has_news && execution->report != gx_results_view_get_report(self->results)) {
        show_progress(self);
    } else if (!self->redraw_source) {
        self->redraw_source = g_timeout_add_once(
            execution->news == GX_NEWS_CURVE ? CURVE_REDRAW_MS : REDRAW_MS, on_redraw_due, self);
    }
}

static void start(GxExperimentPage *self, GxReport *report, gboolean only_skipped)
{
    GxExecutionOptions options = {
        .changed = on_progress, .data = self, .only_skipped = only_skipped};
    self->execution = gx_execution_start(self->client, report, &options);
    gx_label_show(self->trouble, NULL);
    show_progress(self);
    update_actions(self);
    gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "experiment");
}

static void update_plan(GxExperimentPage *self)
{
    replan(self);
    if (!self->runs_when_read || gx_controls_are_reading(self->controls))
        return;
    self->runs_when_read = FALSE;
    if (!self->execution && !gx_plan_refusal(self->plan)) {
        g_autoptr(GxReport) report = gx_report_new(self->job, self->machine, self->plan);
        start(self, report, FALSE);
    }
}

/* An input's file may have changed since the plan was made. */
static void on_run(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GX_EXPERIMENT_PAGE(data)->runs_when_read = TRUE;
    update_plan(data);
}

static void on_demo(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GxExperimentPage *self = data;
    const GxDemo *demo =
        gx_controls_take_demo(self->controls, g_variant_get_string(parameter, NULL));
    gx_results_view_prefer(self->results, demo->view);
    on_run(NULL, NULL, self);
}

static void on_run_skipped(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GxExperimentPage *self = data;
    start(self, gx_results_view_get_report(self->results), TRUE);
}

static void on_stop(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    gx_execution_stop(GX_EXPERIMENT_PAGE(data)->execution);
}

static void on_set(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const char *field = NULL, *text = NULL;
    g_variant_get(parameter, "(&s&s)", &field, &text);
    gx_controls_set(GX_EXPERIMENT_PAGE(data)->controls, field, text);
}

void gx_experiment_page_set_device(GxExperimentPage *self, GxClient *client, GxMachine *machine,
                                   const GxDevice *device)
{
    g_clear_pointer(&self->machine, gx_machine_unref);
    self->client = client;
    self->machine = gx_machine_ref(machine);
    self->device = device;
    update_plan(self);
}

GActionGroup *gx_experiment_page_get_actions(GxExperimentPage *self)
{
    return G_ACTION_GROUP(self->actions);
}

GxResultsView *gx_experiment_page_get_results(GxExperimentPage *self)
{
    return self->results;
}

static void dispose(GObject *object)
{
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(object);
    g_clear_handle_id(&self->redraw_source, g_source_remove);
    g_clear_pointer(&self->execution, gx_execution_free);
    g_clear_pointer(&self->machine, gx_machine_unref);
    g_clear_pointer(&self->job, gx_job_unref);
    g_clear_pointer(&self->plan, gx_plan_free);
    g_clear_object(&self->actions);
    G_OBJECT_CLASS(gx_experiment_page_parent_class)->dispose(object);
}

static void gx_experiment_page_class_init(GxExperimentPageClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    chart_changed_signal = gx_signal_new(klass, "chart-changed");

    g_type_ensure(GX_TYPE_CONTROLS);
    g_type_ensure(GX_TYPE_RESULTS_VIEW);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                GX_RESOURCE_PREFIX "experiment-page.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, controls);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, results);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, buttons);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, run);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, stop);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, status);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, trouble);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, progress);
    gtk_widget_class_bind_template_callback(widget_class, update_plan);
}

static void gx_experiment_page_init(GxExperimentPage *self)
{
    static const GActionEntry entries[] = {{"run", on_run},
                                           {"run-skipped", on_run_skipped},
                                           {"stop", on_stop},
                                           {"set", on_set, "(ss)"},
                                           {"demo", on_demo, "s"}};
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_init_template(GTK_WIDGET(self));
    gx_controls_show_plan(self->controls, NULL);
    update_actions(self);
}
