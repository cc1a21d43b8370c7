#include "lesson/performance.h"

#include "chart/hierarchy.h"
#include "chart/inspect.h"
#include "chart/plot.h"
#include "client/comparison.h"
#include "client/recording.h"
#include "core/diagnostic.h"
#include "core/inspection-file.h"
#include "core/live.h"
#include "core/own.h"
#include "core/report-file.h"
#include "formats/array-file.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

static gboolean lacks_gpu(const GxPerformance *self)
{
    return self->venue.device->kind == GX_DEVICE_EMULATOR;
}

/* Returns the device that the step's results are about, and sets `machine` to its machine. */
static const GxDevice *subject_of(const GxPerformance *self, const GxMachine **machine)
{
    const GxTape *tape = self->venue.tape;
    const GxEntry *on_gpu =
        self->report ? gx_report_first_on(self->report, GX_PROCESSOR_GPU) : NULL;
    if (on_gpu) {
        *machine = self->report->machine;
        return gx_machine_device(*machine, on_gpu->point.device, NULL);
    }
    if (!self->is_recorded || self->report) {
        *machine = self->report ? self->report->machine : self->venue.machine;
        return self->venue.device;
    }
    *machine = gx_tape_has_gpu(tape) ? tape->machine : gx_recording_machine();
    return gx_machine_device(
        *machine,
        tape && *machine == tape->machine ? tape->device : gx_machine_default_device(*machine)->id,
        NULL);
}

static JsonObject *gather_facts(const GxPerformance *self)
{
    JsonObject *facts = self->report ? gx_report_to_json(self->report, FALSE) : json_object_new();
    for (guint i = 0; i < 2 && self->sides[i]; i++)
        gx_inspection_write(self->sides[i], i == 0 ? facts : gx_json_add_object(facts, "beside"));
    const GxMachine *machine = NULL;
    json_object_set_object_member(facts, "device", gx_device_to_json(subject_of(self, &machine)));
    g_autoptr(JsonObject) whole = json_object_new();
    gx_machine_write(machine, whole);
    json_object_set_object_member(facts, "cpu", json_object_ref(gx_json_object(whole, "cpu")));
    return facts;
}

/* The callback may free `self`, so the caller must not use that afterwards. */
static void finish(GxPerformance *self, const char *trouble)
{
    self->trouble = g_strdup(trouble);
    self->is_done = TRUE;
    if (!self->needs_consent) {
        g_autoptr(JsonObject) facts = gather_facts(self);
        self->figures = gx_figures_new(self->step, facts);
    }
    self->changed(self, self->data);
}

static GPtrArray *panels_of(GxReport *report, char **remark)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, report);
    return gx_comparison_panels(runs, GX_MAX_PANELS, remark);
}

/* Sets `view`. If changed controls leave the step's view with nothing to show, the default view is
 * used. */
static gboolean choose_view(GxPerformance *self, GxReport *report, GError **error)
{
    g_autofree char *remark = NULL;
    g_autoptr(GPtrArray) panels = panels_of(report, &remark);
    const char *name = self->step->options.view;
    g_autoptr(GxExperiment) trial = gx_experiment_new(self->job, NULL);
    g_ptr_array_add(trial->runs, gx_report_ref(report));
    if (!self->is_changed && !gx_experiment_choose_size(trial, self->step->options.at, error))
        return FALSE;
    if (name && gx_view_parse(name, &self->view, NULL) &&
        gx_view_check(self->view, panels, self->is_changed ? NULL : error))
        return TRUE;
    self->view = gx_view_default(panels);
    return !name || self->is_changed;
}

static void on_executed(GxExecution *execution, gpointer data)
{
    GxPerformance *self = data;
    if (execution->outcome == GX_OUTCOME_RUNNING)
        self->changed(self, self->data);
    else
        finish(self, execution->message);
}

static void run(GxPerformance *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxReport) report = gx_report_new(self->job, self->venue.machine, self->plan);
    choose_view(self, report, &error);
    if (error) {
        finish(self, error->message);
        return;
    }
    g_autofree char *gap = NULL;
    g_autoptr(GxReport) recording =
        self->view < GX_VIEW_ERROR ? gx_recording_for(report, &gap) : NULL;
    self->is_recorded = recording && !gap;
    self->report = gx_report_ref(self->is_recorded ? recording : report);
    if (self->is_recorded)
        finish(self, NULL);
    else
        self->execution = gx_execution_start(self->venue.client, report,
                                             &(GxExecutionOptions){on_executed, .data = self});
}

static void inspect_side(GxPerformance *self);

static void on_inspected(GxInquiry *inquiry, gpointer data)
{
    GxPerformance *self = data;
    if (!inquiry->is_done)
        return;
    if (inquiry->outcome != GX_OUTCOME_FINISHED || !inquiry->inspection) {
        finish(self, inquiry->message ? inquiry->message : _("The runner gave no reason."));
        return;
    }
    guint side = self->sides[0] != NULL;
    self->sides[side] = gx_inspection_ref(inquiry->inspection);
    self->sides[side]->typed_registers =
        CLAMP(self->step->options.part.registers, 0, GX_MAX_REGISTERS);
    g_clear_pointer(&self->inquiry, gx_inquiry_free);
    if (side + 1 < self->n_sides) {
        inspect_side(self);
        return;
    }
    const GxRunOptions *options = &self->step->options;
    g_autoptr(GError) error = NULL;
    G_GNUC_UNUSED g_autoptr(GxFigure) trial = gx_inspect_view_figure(
        options->view, self->sides, options->part.line, options->part.layer, &error);
    finish(self, error ? error->message : NULL);
}

static void inspect_side(GxPerformance *self)
{
    GxFocus focus = {self->step->options.part.full, MAX(self->step->options.part.launch, 1) - 1};
    self->inquiry = gx_inquiry_start(self->venue.client, self->job, self->sides[0] != NULL, &focus,
                                     on_inspected, self);
}

static void plan(GxPerformance *self)
{
    g_autoptr(GError) error = NULL;
    guint indices[2];
    self->plan = gx_plan_new(self->job, self->venue.machine);
    if (gx_plan_refusal(self->plan))
        finish(self, gx_plan_refusal(self->plan)->text);
    else if (self->step->kind == GX_STEP_RUN)
        run(self);
    else if ((self->n_sides = gx_inspection_choose(self->job, self->plan, indices, &error)) > 0)
        inspect_side(self);
    else
        finish(self, error->message);
}

static void read_inputs(GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
    GError *error = NULL;
    if (gx_array_file_load_inputs(job, &error))
        g_task_return_pointer(task, gx_job_ref(job), (GDestroyNotify)gx_job_unref);
    else
        g_task_return_error(task, error);
}

static void on_inputs_read(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    GxJob *job = g_task_propagate_pointer(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    GxPerformance *self = data;
    if (!job) {
        finish(self, error->message);
        return;
    }
    gx_job_unref(self->job);
    self->job = job;
    plan(self);
}

static void fetch_inputs(GxPerformance *self)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->reading, on_inputs_read, self);
    g_task_set_task_data(task, gx_job_copy(self->job), (GDestroyNotify)gx_job_unref);
    g_task_run_in_thread(task, read_inputs);
}

static void on_compiled(GxCompilation *compilation, gpointer data)
{
    GxPerformance *self = data;
    if (!compilation->is_done)
        return;
    const GxDiagnostic *fault = gx_diagnostics_error(compilation->messages);
    g_autofree char *reason = fault ? gx_diagnostic_spell(fault) : g_strdup(compilation->refusal);
    gx_job_set_signature(self->job, g_steal_pointer(&compilation->signature));
    if (self->job->signature && !reason)
        fetch_inputs(self);
    else
        finish(self, reason ? reason : _("The runner gave no reason."));
}

/* Times from another machine are drawn as a recording. An output is drawn like any saved output. */
static void replay(GxPerformance *self, const GxReport *taped)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxReport) report = gx_report_copy(taped);
    if (choose_view(self, report, &error)) {
        report->recorded =
            self->view < GX_VIEW_ERROR && gx_report_first_on(report, GX_PROCESSOR_GPU);
        report->is_still = self->is_recorded = TRUE;
        self->report = g_steal_pointer(&report);
    }
    finish(self, error ? error->message : NULL);
}

/* Returns the step's run in the lesson's recording, or NULL if the step is to run here. A
 * simulation runs here even if it was recorded, so that the student can play it. */
static const GxReport *find_taped(const GxPerformance *self)
{
    if (!lacks_gpu(self) || self->is_changed || self->step->kind != GX_STEP_RUN)
        return NULL;
    const GxReport *taped = gx_tape_find(self->venue.tape, self->step);
    gboolean plays = taped && g_strcmp0(self->step->options.view, "output") == 0 &&
                     !gx_own_has_code(self->job) && g_hash_table_size(self->job->inputs) == 0 &&
                     gx_live_evolves(gx_report_entry(taped, 0)->point.operation);
    return plays ? NULL : taped;
}

static void begin(gpointer data)
{
    GxPerformance *self = data;
    const GxReport *taped = find_taped(self);
    self->start_source = 0;
    self->is_recorded = self->step->kind == GX_STEP_DEVICES && lacks_gpu(self);
    g_autofree char *code = gx_step_code(self->step);
    self->needs_consent =
        code && !taped && self->venue.allowed && !g_hash_table_contains(self->venue.allowed, code);
    if (taped)
        replay(self, taped);
    else if (!self->job || self->needs_consent)
        finish(self, NULL);
    else if (self->job->file)
        self->compilation =
            gx_compilation_start(self->venue.client, self->job, FALSE, on_compiled, self);
    else
        fetch_inputs(self);
}

GxPerformance *gx_performance_start(const GxVenue *venue, const GxStep *step, const GxJob *job,
                                    GxPerformanceFunc changed, gpointer data)
{
    GxPerformance *self = g_new(GxPerformance, 1);
    *self = (GxPerformance){step,
                            .venue = *venue,
                            .is_changed = job != NULL,
                            .reading = g_cancellable_new(),
                            .changed = changed,
                            .data = data};
    if (step->options.job) {
        self->job = gx_job_copy(job ? job : step->options.job);
        gx_job_set(self->job, "device", venue->device->id);
    }
    self->start_source = g_idle_add_once(begin, self);
    return self;
}

void gx_performance_free(GxPerformance *self)
{
    g_clear_handle_id(&self->start_source, g_source_remove);
    g_cancellable_cancel(self->reading);
    g_object_unref(self->reading);
    g_clear_pointer(&self->compilation, gx_compilation_free);
    g_clear_pointer(&self->execution, gx_execution_free);
    g_clear_pointer(&self->inquiry, gx_inquiry_free);
    g_clear_pointer(&self->sides[0], gx_inspection_unref);
    g_clear_pointer(&self->sides[1], gx_inspection_unref);
    g_clear_pointer(&self->figures, gx_figures_free);
    g_clear_pointer(&self->report, gx_report_unref);
    g_clear_pointer(&self->plan, gx_plan_free);
    g_clear_pointer(&self->job, gx_job_unref);
    g_free(self->trouble);
    g_free(self);
}

gboolean gx_performance_is_live(const GxPerformance *self)
{
    return self->report && self->is_done && !self->is_recorded && self->view == GX_VIEW_OUTPUT &&
           gx_report_count_results(self->report) > 0;
}

GxExperiment *gx_performance_experiment(const GxPerformance *self)
{
    gboolean has_results = self->report && gx_report_count_results(self->report) > 0;
    if (!has_results && !(self->is_done && self->sides[0] && !self->trouble))
        return NULL;
    GxExperiment *experiment = gx_experiment_new(self->job, has_results ? gx_view_name(self->view)
                                                                        : self->step->options.view);
    experiment->is_inspection = !has_results;
    experiment->part = self->step->options.part;
    if (has_results) {
        g_ptr_array_add(experiment->runs, gx_report_copy(self->report));
        gx_experiment_choose_size(experiment, self->step->options.at, NULL);
    }
    return experiment;
}

static GxFigure *device_figure(const GxPerformance *self)
{
    const GxMachine *machine = NULL;
    const GxDevice *device = subject_of(self, &machine);
    GxFigure *figure = gx_hierarchy_figure(machine, device);
    if (self->is_recorded) {
        gx_figure_add_note(figure, _("This card was recorded on another computer."));
        g_clear_pointer(&figure->caption, g_free);
    }
    return figure;
}

GxFigure *gx_performance_figure(const GxPerformance *self)
{
    const GxRunOptions *options = &self->step->options;
    if (self->step->kind == GX_STEP_DEVICES)
        return self->is_done ? device_figure(self) : NULL;
    g_autoptr(GxExperiment) experiment = gx_performance_experiment(self);
    if (!experiment)
        return NULL;
    if (experiment->is_inspection)
        return gx_inspect_view_figure(options->view, self->sides, options->part.line,
                                      options->part.layer, NULL);

    g_autofree char *remark = NULL;
    g_autoptr(GPtrArray) panels = panels_of(self->report, &remark);
    GxFigure *figure = gx_view_figure(self->view, &(GxSubject){panels, remark, experiment->size});
    if (self->is_recorded && !self->report->recorded)
        gx_figure_add_note(
            figure,
            gx_text(_("This run was recorded on %s."), gx_report_day(self->report).text).text);
    return figure;
}

char *gx_performance_caveat(const GxPerformance *self)
{
    const GxFigures *figures = self->figures;
    if (!figures || self->trouble)
        return NULL;
    if (figures->missing->len > 0)
        return g_strdup(figures->missing->pdata[0]);
    if (figures->false_claims->len > 0)
        return g_strdup_printf(
            _("This run did not turn out as the text expects: “%s” is false here."),
            (char *)figures->false_claims->pdata[0]);
    return figures->unmeasured->len > 0 ? g_strdup(figures->unmeasured->pdata[0]) : NULL;
}
