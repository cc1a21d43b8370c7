#include "program/window/page/run-controller.h"

#include "program/window/page/job-match.h"
#include "program/window/widgets/widget-utils.h"

/* Drawing takes a core from the CPU variants that are being timed, so it is done seldom. A curve
 * arrives while its point is checked, when nothing is timed, and can be drawn more often. */
#define REDRAW_MS 200
#define CURVE_REDRAW_MS 40
/* After a change of settings, the old chart stays this long unless the run ends sooner. The new one
 * then does not flash up with a single point. */
#define FIRST_REDRAW_MS 400

gboolean gx_run_controller_is_running(const GxRunController *self)
{
    return self->queue->request != NULL;
}

gboolean gx_run_controller_is_unused(const GxRunController *self)
{
    return !gx_run_controller_is_running(self) && !gx_results_view_get_report(self->results);
}

static void update_actions(GxRunController *self)
{
    const GxCurrentDevice *current = gx_page_get_current(self->page);
    const GxReport *shown = gx_results_view_get_report(self->results);
    gboolean is_running = gx_run_controller_is_running(self),
             is_idle = !is_running && current->device, had_focus = gx_run_bar_has_focus(self->bar);
    /* One machine must never add to another's results, nor play its output. */
    gboolean is_same_machine =
        is_idle && (!shown || gx_machine_is_comparable(shown->machine, current->machine));

    GActionMap *actions = gx_page_get_actions(self->page);
    gx_action_set_enabled(actions, "run",
                          (is_idle || (is_running && self->can_restart)) && self->is_ready);
    gx_action_set_enabled(actions, "compare", is_idle && self->is_ready);
    gx_action_set_enabled(actions, "run-skipped", is_same_machine);
    gx_action_set_enabled(actions, "stop", is_running);
    gboolean expects_results = is_running || self->restart_source;
    /* The output's controls hide while it has neither a run nor a client, which would end a drag.
     */
    if (expects_results)
        gx_results_view_set_running(self->results, TRUE);
    gx_results_view_set_client(self->results,
                               is_same_machine && !expects_results ? current->client : NULL);
    gx_results_view_set_running(self->results, expects_results);
    gx_run_bar_set_running(self->bar, is_running, had_focus);
    gx_stale_watch_update(self->watch, is_running ? self->report : NULL);
}

void gx_run_controller_device_changed(GxRunController *self, gboolean is_new_machine)
{
    /* A machine that has reconnected has the same client, but has lost its live output. */
    if (is_new_machine)
        gx_results_view_set_client(self->results, NULL);
    update_actions(self);
}

void gx_run_controller_set_ready(GxRunController *self, gboolean is_ready, const char *text)
{
    self->is_ready = is_ready;
    update_actions(self);
    if (!gx_run_controller_is_running(self))
        gx_run_bar_show_text(self->bar, text);
}

void gx_run_controller_set_next_job(GxRunController *self, const GxJob *job)
{
    const GxReport *running = gx_run_controller_is_running(self) ? self->report : NULL;
    self->can_restart = running && !gx_jobs_are_equal(running->job, job) &&
                        !gx_report_first_on(running, GX_PROCESSOR_GPU) &&
                        gx_page_get_current(self->page)->device->kind == GX_DEVICE_EMULATOR;
    gx_stale_watch_set_job(self->watch, job);
    update_actions(self);
}

/* Returns the first result of the user's code that is wrong or has failed, or NULL. */
static const GxResult *find_failure(const GxReport *report)
{
    GX_FOR_ALL (const GxReportEntry, entry, report->entries)
        if (entry->point.variant->is_user_code && entry->result &&
            entry->result->status >= GX_STATUS_WRONG)
            return entry->result;
    return NULL;
}

/* The earlier results stay until this run has something to show, which an estimate is. A run in
 * which the user's code only fails has nothing, even if other variants ran. */
static gboolean is_worth_showing(const GxRunController *self, const GxRunRequest *request)
{
    gboolean has_user_code = FALSE;
    GX_FOR_ALL (const GxReportEntry, entry, request->report->entries) {
        has_user_code |= entry->point.variant->is_user_code;
        if (entry->point.variant->is_user_code && entry->result &&
            (gx_result_is_estimated(entry->result) || (entry->result->status != GX_STATUS_FAILED &&
                                                       entry->result->status != GX_STATUS_SKIPPED)))
            return self->has_changes;
    }
    return self->has_changes && (!has_user_code || (request->outcome == GX_OUTCOME_FINISHED &&
                                                    !find_failure(request->report)));
}

static void show_progress(GxRunController *self, const GxRunRequest *request)
{
    g_clear_handle_id(&self->redraw_source, g_source_remove);
    gx_run_bar_show_progress(self->bar, request);
    if (!is_worth_showing(self, request))
        return;

    self->has_changes = FALSE;
    self->shows_a_result = gx_report_count_results(request->report) > 0;
    gboolean is_new = !gx_results_view_has(self->results, request->report);
    if (is_new && self->has_shown)
        gx_results_view_show_beside(self->results, request->report);
    else
        gx_results_view_show(self->results, request->report);
    self->has_shown = TRUE;
    if (is_new) {
        gx_stale_watch_update(self->watch, request->report);
        gx_page_emit_chart_changed(self->page);
    }
}

static void on_redraw_due(gpointer data)
{
    GxRunController *self = data;
    self->redraw_source = 0;
    self->keeps_old_chart = FALSE;
    show_progress(self, self->queue->request);
}

static void show_errors(GxRunController *self, const GxRunRequest *request)
{
    const GxResult *failure = find_failure(request->report);
    const char *text = request->message || !failure ? request->message : failure->message;
    /* The window's banner already reports a lost connection. */
    if (text && !gx_client_is_disconnected(request->client))
        g_string_append_printf(self->errors, "%s%s", self->errors->len ? "\n" : "", text);
    gx_label_show(self->error_label, self->errors->len ? self->errors->str : NULL);
}

static gboolean changes_settings(const GxRunController *self, const GxReport *report)
{
    const GxReport *shown = gx_results_view_get_report(self->results);
    return shown && !self->has_shown && gx_jobs_have_same_operation(report->job, shown->job) &&
           !gx_jobs_are_equal(report->job, shown->job);
}

static void on_started(GxRunRequest *request, gpointer data)
{
    GxRunController *self = data;
    g_clear_pointer(&self->report, gx_report_unref);
    self->report = gx_report_ref(request->report);
    self->has_changes = self->can_restart = FALSE;
    show_progress(self, request);
    self->keeps_old_chart = changes_settings(self, request->report);
    if (self->keeps_old_chart)
        self->redraw_source = g_timeout_add_once(FIRST_REDRAW_MS, on_redraw_due, self);
    update_actions(self);
}

/* Whether the run has nothing on show yet, or only a curve and now its first result. */
static gboolean is_first(const GxRunController *self, const GxRunRequest *request)
{
    return !gx_results_view_has(self->results, request->report) ||
           (!self->shows_a_result && gx_report_count_results(request->report) > 0);
}

/* The first results and the last are shown at once, and those between them on a timer. */
static void on_changed(GxRunRequest *request, gpointer data)
{
    GxRunController *self = data;
    self->has_changes |= request->change != GX_CHANGE_NONE;
    /* A run that is stopped so soon is usually making way for the next. */
    if (request->outcome == GX_OUTCOME_CANCELLED && self->keeps_old_chart)
        self->has_changes = FALSE;
    if (request->outcome != GX_OUTCOME_RUNNING) {
        show_progress(self, request);
        show_errors(self, request);
    } else if (!self->keeps_old_chart && is_first(self, request) &&
               is_worth_showing(self, request)) {
        show_progress(self, request);
    } else if (!self->redraw_source) {
        self->redraw_source = g_timeout_add_once(
            request->change == GX_CHANGE_CURVE ? CURVE_REDRAW_MS : REDRAW_MS, on_redraw_due, self);
    }
}

static void on_ended(gpointer data)
{
    GxRunController *self = data;
    update_actions(self);
    g_signal_emit_by_name(self->page, "run-ended");
}

static void add_run(GxRunController *self, GxClient *client, GxReport *report,
                    gboolean only_skipped)
{
    if (!gx_run_controller_is_running(self)) {
        self->has_shown = FALSE;
        g_string_truncate(self->errors, 0);
        gx_label_show(self->error_label, NULL);
    }
    gx_run_queue_add(self->queue, client, report,
                     &(GxRunRequestOptions){.only_skipped = only_skipped});
}

void gx_run_controller_run(GxRunController *self, GxClient *client, GxReport *report)
{
    add_run(self, client, report, FALSE);
}

static void on_run_skipped(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GxRunController *self = data;
    add_run(self, gx_page_get_current(self->page)->client,
            gx_results_view_get_report(self->results), TRUE);
}

static void on_stop(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    gx_run_queue_stop(((GxRunController *)data)->queue);
}

static void abandon(GxRunController *self)
{
    g_clear_handle_id(&self->redraw_source, g_source_remove);
    g_clear_handle_id(&self->restart_source, g_source_remove);
    gx_run_queue_clear(self->queue);
    g_clear_pointer(&self->report, gx_report_unref);
}

static void on_restart_over(gpointer data)
{
    GxRunController *self = data;
    self->restart_source = 0;
    update_actions(self);
}

/* The next run usually starts before the main loop is idle. The results are then not told that one
 * has ended, so they do not show its unfinished output. */
gboolean gx_run_controller_make_way(GxRunController *self)
{
    if (gx_run_controller_is_running(self) && self->can_restart) {
        abandon(self);
        self->restart_source = g_idle_add_once(on_restart_over, self);
        update_actions(self);
    }
    return !gx_run_controller_is_running(self);
}

void gx_run_controller_restore(GxRunController *self, const GxExperiment *experiment)
{
    abandon(self);
    gx_label_show(self->error_label, NULL);
    gx_results_view_set_running(self->results, FALSE);
    gx_results_view_set_client(self->results, NULL);
    gx_results_view_restore(self->results, experiment);
    if (experiment->runs->len > 0)
        gx_stale_watch_accept_saved(self->watch);
    update_actions(self);
    gx_page_emit_chart_changed(self->page);
}

GxRunController *gx_run_controller_new(GxPage *page, GxRunBar *bar, GxResultsView *results,
                                       GtkLabel *error_label)
{
    static const GActionEntry entries[] = {{"run-skipped", on_run_skipped}, {"stop", on_stop}};
    GxRunController *self = g_new(GxRunController, 1);
    GxRunQueueListener listener = {
        .started = on_started, .changed = on_changed, .ended = on_ended, .data = self};
    *self =
        (GxRunController){.results = results, .page = page, .bar = bar, .error_label = error_label};
    self->queue = gx_run_queue_new(&listener);
    self->watch = gx_stale_watch_new(page, results);
    self->errors = g_string_new(NULL);
    gx_page_add_actions(page, entries, G_N_ELEMENTS(entries), self);
    update_actions(self);
    return self;
}

void gx_run_controller_free(GxRunController *self)
{
    abandon(self);
    gx_run_queue_free(self->queue);
    gx_stale_watch_free(self->watch);
    g_string_free(self->errors, TRUE);
    g_free(self);
}
