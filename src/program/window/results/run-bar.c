#include "program/window/results/run-bar.h"

#include "program/client/requests/run-request.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* Drawing takes a core from the CPU variants that are being timed, so it is done seldom. A curve
 * arrives while its point is checked, when nothing is timed, and can be drawn more often. */
#define REDRAW_MS 200
#define CURVE_REDRAW_MS 40

typedef struct {
    GxClient *client;
    GxReport *report;
} Turn;

struct _GxRunBar {
    GtkBox parent;
    GtkStack *buttons;
    GtkWidget *run, *stop;
    GtkLabel *status, *trouble;
    GtkProgressBar *progress;
    GxResultsView *results;
    GSimpleActionGroup *actions;

    GxClient *client;
    GxMachine *machine;
    GxRunRequest *execution;
    GArray *turns;     /* Turn: the other machines that are still to run */
    gboolean has_lead; /* the view shows a run of this round, which the others go beside */
    GString *troubles; /* of this round */
    GxReport *report;
    gboolean is_ready;
    gboolean has_news; /* that the chart does not show yet */
    guint redraw_source;
};

static guint chart_changed_signal, ended_signal;

G_DEFINE_FINAL_TYPE(GxRunBar, gx_run_bar, GTK_TYPE_BOX)

static void update_actions(GxRunBar *self)
{
    gboolean running = self->execution != NULL;
    GtkWidget *button = running ? self->stop : self->run;
    gboolean had_focus = gtk_widget_is_focus(running ? self->run : self->stop);
    /* One machine must never add to another's results, nor play its output. */
    const GxReport *shown = gx_results_view_get_report(self->results);
    gboolean is_idle = !running && self->client,
             is_from_here =
                 is_idle && (!shown || gx_machine_is_comparable(shown->machine, self->machine));
    g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(self->actions));
    for (char **name = names; *name; name++) {
        gboolean needs_plan = g_str_equal(*name, "run") || g_str_equal(*name, "compare");
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), *name)),
            g_str_equal(*name, "stop")          ? running
            : g_str_equal(*name, "set")         ? TRUE
            : g_str_equal(*name, "run-skipped") ? is_from_here
                                                : is_idle && (self->is_ready || !needs_plan));
    }
    gx_results_view_set_client(self->results, is_from_here ? self->client : NULL);
    gtk_stack_set_visible_child(self->buttons, button);
    if (had_focus)
        gtk_widget_grab_focus(button);
}

void gx_run_bar_set_client(GxRunBar *self, GxClient *client, GxMachine *machine)
{
    /* A machine that has come back has forgotten what was live. */
    if (machine != self->machine)
        gx_results_view_set_client(self->results, NULL);
    g_clear_pointer(&self->machine, gx_machine_unref);
    self->machine = gx_machine_ref(machine);
    self->client = client;
    update_actions(self);
}

void gx_run_bar_set_ready(GxRunBar *self, gboolean is_ready, const char *text)
{
    self->is_ready = is_ready;
    update_actions(self);
    if (self->execution)
        return;
    gtk_progress_bar_set_fraction(self->progress, 0);
    gtk_label_set_text(self->status, text);
}

GxText gx_run_bar_describe(const GxPlan *plan, gboolean is_reading)
{
    guint count = plan ? plan->points->len : 0;
    if (is_reading || count == 0)
        return gx_text("%s", is_reading ? _("Reading a file…") : _("Mend what is marked in red"));
    return gx_text(ngettext("%u point to run", "%u points to run", count), count);
}

static GxText describe_progress(const GxRunRequest *execution)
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

static const GxResult *find_failure(GxRunBar *self)
{
    for (guint i = 0; self->report && i < self->report->entries->len; i++) {
        const GxReportEntry *entry = gx_report_entry(self->report, i);
        if (entry->point.variant->is_user_code && entry->result &&
            entry->result->status >= GX_STATUS_WRONG)
            return entry->result;
    }
    return NULL;
}

/* The earlier results stay until this run has something of its own to show, and a user's code that
 * only fails has nothing. */
static gboolean is_worth_showing(GxRunBar *self)
{
    gboolean has_own = FALSE;
    for (guint i = 0; i < self->report->entries->len; i++) {
        const GxReportEntry *entry = gx_report_entry(self->report, i);
        has_own |= entry->point.variant->is_user_code;
        if (entry->point.variant->is_user_code && entry->result &&
            entry->result->status != GX_STATUS_FAILED && entry->result->status != GX_STATUS_SKIPPED)
            return self->has_news;
    }
    return self->has_news &&
           (!has_own || (self->execution->outcome == GX_OUTCOME_FINISHED && !find_failure(self)));
}

static void show_progress(GxRunBar *self)
{
    const GxRunRequest *execution = self->execution;
    g_clear_handle_id(&self->redraw_source, g_source_remove);
    g_autofree char *status =
        gx_machine_prefix_host(execution->report->machine, describe_progress(execution).text);
    gtk_label_set_text(self->status, status);
    gtk_progress_bar_set_fraction(self->progress,
                                  (double)execution->n_done / MAX(execution->n_total, 1));
    if (!is_worth_showing(self))
        return;

    self->has_news = FALSE;
    gboolean is_new = !gx_results_view_has(self->results, execution->report);
    if (is_new && self->has_lead)
        gx_results_view_show_beside(self->results, execution->report);
    else
        gx_results_view_show(self->results, execution->report);
    self->has_lead = TRUE;
    if (is_new)
        g_signal_emit(self, chart_changed_signal, 0);
}

static void on_redraw_due(gpointer data)
{
    GX_RUN_BAR(data)->redraw_source = 0;
    show_progress(data);
}

static void take_turn(GxRunBar *self, GxClient *client, GxReport *report, gboolean only_skipped);

/* A machine that fails does not keep the others from running. */
static void end_turn(GxRunBar *self)
{
    const GxRunRequest *execution = self->execution;
    const GxResult *failure = find_failure(self);
    const char *trouble = execution->message || !failure ? execution->message : failure->message;
    show_progress(self);
    /* The window's notice tells of a lost link. */
    if (trouble && !gx_client_is_disconnected(execution->client))
        g_string_append_printf(self->troubles, "%s%s", self->troubles->len ? "\n" : "", trouble);
    gx_label_show(self->trouble, self->troubles->len ? self->troubles->str : NULL);
    g_clear_pointer(&self->execution, gx_run_request_free);
    if (self->turns->len > 0) {
        Turn next = g_array_index(self->turns, Turn, 0);
        take_turn(self, next.client, next.report, FALSE);
        g_array_remove_index(self->turns, 0);
        return;
    }
    update_actions(self);
    g_signal_emit(self, ended_signal, 0);
}

static void on_progress(GxRunRequest *execution, gpointer data)
{
    GxRunBar *self = data;
    self->has_news |= execution->change != GX_CHANGE_NONE;
    if (execution->outcome != GX_OUTCOME_RUNNING) {
        end_turn(self);
    } else if (!gx_results_view_has(self->results, execution->report) && is_worth_showing(self)) {
        show_progress(self);
    } else if (!self->redraw_source) {
        self->redraw_source =
            g_timeout_add_once(execution->change == GX_CHANGE_CURVE ? CURVE_REDRAW_MS : REDRAW_MS,
                               on_redraw_due, self);
    }
}

static void take_turn(GxRunBar *self, GxClient *client, GxReport *report, gboolean only_skipped)
{
    GxRunRequestOptions options = {
        .changed = on_progress, .data = self, .only_skipped = only_skipped};
    self->execution = gx_run_request_start(client, report, &options);
    g_clear_pointer(&self->report, gx_report_unref);
    self->report = gx_report_ref(report);
    self->has_news = FALSE;
    show_progress(self);
    update_actions(self);
}

static void start(GxRunBar *self, GxReport *report, gboolean only_skipped)
{
    self->has_lead = FALSE;
    g_string_truncate(self->troubles, 0);
    gx_label_show(self->trouble, NULL);
    take_turn(self, self->client, report, only_skipped);
}

void gx_run_bar_start(GxRunBar *self, GxReport *report)
{
    start(self, report, FALSE);
}

void gx_run_bar_add_turn(GxRunBar *self, GxClient *client, GxReport *report)
{
    g_array_append_vals(self->turns, &(Turn){client, gx_report_ref(report)}, 1);
}

void gx_run_bar_restore(GxRunBar *self, const GxExperiment *experiment)
{
    g_clear_handle_id(&self->redraw_source, g_source_remove);
    g_clear_pointer(&self->execution, gx_run_request_free);
    g_clear_pointer(&self->report, gx_report_unref);
    g_array_set_size(self->turns, 0);
    gx_label_show(self->trouble, NULL);
    gx_results_view_set_client(self->results, NULL);
    gx_results_view_restore(self->results, experiment);
    update_actions(self);
    g_signal_emit(self, chart_changed_signal, 0);
}

gboolean gx_run_bar_is_running(GxRunBar *self)
{
    return self->execution != NULL;
}

GxReport *gx_run_bar_get_report(GxRunBar *self)
{
    return self->report;
}

static void on_run_skipped(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GxRunBar *self = data;
    start(self, gx_results_view_get_report(self->results), TRUE);
}

static void on_stop(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GxRunBar *self = data;
    g_array_set_size(self->turns, 0);
    gx_run_request_stop(self->execution);
}

void gx_run_bar_bind(GxRunBar *self, GtkWidget *page, GxResultsView *results, GtkLabel *trouble,
                     const GActionEntry *entries, int n_entries)
{
    static const GActionEntry own[] = {{"run-skipped", on_run_skipped}, {"stop", on_stop}};
    self->results = results;
    self->trouble = trouble;
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), own, G_N_ELEMENTS(own), self);
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, n_entries, page);
    gtk_widget_insert_action_group(page, "experiment", G_ACTION_GROUP(self->actions));
    update_actions(self);
}

GActionGroup *gx_run_bar_get_actions(GxRunBar *self)
{
    return G_ACTION_GROUP(self->actions);
}

static void dispose(GObject *object)
{
    GxRunBar *self = GX_RUN_BAR(object);
    g_clear_handle_id(&self->redraw_source, g_source_remove);
    g_clear_pointer(&self->execution, gx_run_request_free);
    g_clear_pointer(&self->report, gx_report_unref);
    g_clear_pointer(&self->machine, gx_machine_unref);
    g_clear_pointer(&self->turns, g_array_unref);
    if (self->troubles)
        g_string_free(g_steal_pointer(&self->troubles), TRUE);
    g_clear_object(&self->actions);
    G_OBJECT_CLASS(gx_run_bar_parent_class)->dispose(object);
}

static void gx_run_bar_class_init(GxRunBarClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    chart_changed_signal = gx_signal_new(klass, "chart-changed");
    ended_signal = gx_signal_new(klass, "ended");

    GtkWidgetClass *widget_class = gx_class_set_template(klass, "results/run-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, buttons);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, run);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, stop);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, status);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, progress);
}

static void clear_turn(gpointer turn)
{
    gx_report_unref(((Turn *)turn)->report);
}

static void gx_run_bar_init(GxRunBar *self)
{
    self->turns = g_array_new(FALSE, FALSE, sizeof(Turn));
    g_array_set_clear_func(self->turns, clear_turn);
    self->troubles = g_string_new(NULL);
    self->actions = g_simple_action_group_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}
