#include "runner/exec/launches/launch-tracer.h"

#include "common/inspection/inspection-json.h"
#include "common/util/error.h"

#include <glib/gi18n.h>

/* Tracing may take this much processor time, or this share of the program's run if that is more.
 * Launches that are not their kernel's first stop at a part of that. */
#define BUDGET_MS 1600
#define BUDGET_SHARE 0.35
#define LATER_LAUNCHES_PART 0.5
/* So many samples are always traced, with up to so many modules, so that a small program's findings
 * do not depend on how busy the computer is. */
#define SURE_SAMPLES 8
#define SURE_MODULES 3
/* The share of an inspection's steps that one sample gets. */
#define BRIEF_SHARE 0.12
#define MAX_COPIED_LAUNCHES 65536

struct GxLaunchTracer {
    GxExecSession *session;
    GxKernelModules *modules;
    GCancellable *cancellable;
    GThreadPool *thread;
    gint64 started_us, ended_us; /* of the program; the latter is 0 while it runs */
    double spent_ms;             /* in the snapshots */
    /* The second is for GX_SNAPSHOT_NEW_DATA, so that those do not take the others' turns. */
    guint n_traced[2];
    /* Programs often time a kernel on arrays that they never fill. So a read of those that changes
     * the results is held here, and is a finding only if its launch is among the copied. */
    GArray *unwritten;
    GHashTable *copied;
};

GxMessage *gx_launch_tracer_new_question(GxKernelModules *modules, const GxLaunchSample *sample,
                                         GError **error)
{
    if (sample->is_cooperative)
        return gx_fail_null(error, GX_ERROR_FAILED, "%s",
                            _("The blocks of a cooperative launch cannot be run one at a time."));
    GxMessage *question = gx_kernel_modules_new_question(modules, sample, "trace", error);
    if (question)
        gx_json_set_string(question->body, "description",
                           gx_text(_("%s · launch %s"), sample->kernel,
                                   gx_format_count((double)sample->launch).text)
                               .text);
    return question;
}

static void add_as_remark(const GxLaunchTracer *self, const GxFinding *finding)
{
    gx_exec_session_remark(self->session, finding->file, finding->line, "%s", finding->message);
}

static void add_to_session(const GxLaunchTracer *self, const GArray *findings)
{
    g_autoptr(JsonObject) object = json_object_new();
    gx_findings_write(findings, object);
    gx_exec_session_add_findings(self->session, object);
}

/* Takes out the findings on allocations that nothing had written. `arrays` names those. */
static void hold_unwritten(const GxLaunchTracer *self, GArray *findings, JsonObject *arrays)
{
    for (guint i = 0; arrays && i < findings->len;) {
        GxFinding *finding = &g_array_index(findings, GxFinding, i);
        if (!finding->array || !json_object_has_member(arrays, finding->array) ||
            g_strcmp0(finding->kind, gx_finding_kind_name(GX_FINDING_UNINITIALIZED)) != 0) {
            i++;
            continue;
        }
        if (gx_json_flag(arrays, finding->array)) {
            g_array_append_vals(self->unwritten, finding, 1);
            *finding = (GxFinding){0};
        } else {
            add_as_remark(self, finding);
        }
        g_array_remove_index(findings, i);
    }
}

static void report_unwritten(const GxLaunchTracer *self)
{
    for (guint i = 0; i < self->unwritten->len;) {
        const GxFinding *finding = &g_array_index(self->unwritten, GxFinding, i);
        if (g_hash_table_contains(self->copied, GSIZE_TO_POINTER(finding->launch))) {
            i++;
            continue;
        }
        add_as_remark(self, finding);
        g_array_remove_index(self->unwritten, i);
    }
    add_to_session(self, self->unwritten);
}

static void add_findings(const GxLaunchTracer *self, const GxLaunchSample *sample,
                         const GxInspection *inspection, JsonObject *unwritten_arrays)
{
    GX_FOR_ALL (GxFinding, finding, inspection->findings) {
        finding->launch = sample->launch;
        if (sample->file && g_str_equal(sample->file, finding->file))
            gx_append_sentence(&finding->message,
                               gx_text(_("The launch is on line %d."), (int)sample->line).text);
        else if (sample->file)
            gx_append_sentence(&finding->message, gx_text(_("The launch is on line %d of %s."),
                                                          (int)sample->line, sample->file)
                                                      .text);
    }
    hold_unwritten(self, inspection->findings, unwritten_arrays);
    add_to_session(self, inspection->findings);
    GX_FOR_PTRS (const char, remark, inspection->remarks)
        gx_exec_session_remark(self->session, sample->kernel_file, sample->kernel_line, "%s",
                               remark);
}

/* The client gets the counts for each line, without the lists that only pictures need. */
static void send_inspection(const GxLaunchTracer *self, const GxLaunchSample *sample,
                            GxMessage *answer)
{
    gx_json_set_string(answer->body, "type", "launch");
    json_object_set_int_member(answer->body, "number", sample->launch);
    g_ptr_array_set_size(answer->blobs, 0);
    json_object_remove_member(answer->body, "blobs");
    gx_exec_session_reply(self->session, answer);
}

static gboolean trace(GxLaunchTracer *self, GxLaunchSample *sample, GError **error)
{
    g_autoptr(GxMessage) question = gx_launch_tracer_new_question(self->modules, sample, error);
    if (!question)
        return FALSE;
    gx_json_set_number(question->body, "brief_share", BRIEF_SHARE);
    g_autoptr(GxMessage) answer = gx_launch_sample_ask(
        sample, question,
        &(GxAskOptions){.cancellable = self->cancellable, .spent_ms = &self->spent_ms}, error);
    g_autoptr(GxInspection) inspection = answer ? gx_inspection_from_message(answer, error) : NULL;
    if (!inspection)
        return FALSE;
    gboolean has_findings = inspection->findings->len > 0;
    add_findings(self, sample, inspection, gx_json_object(answer->body, "unwritten_arrays"));
    if (sample->first == sample)
        send_inspection(self, sample, answer);
    return !inspection->stopped || has_findings ||
           gx_fail(error, GX_ERROR_FAULT, "%s", inspection->stopped);
}

static gboolean is_worth_tracing(GxLaunchTracer *self, GxLaunchSample *sample)
{
    if (sample->reason == GX_SNAPSHOT_REPEAT || g_cancellable_is_cancelled(self->cancellable) ||
        !gx_launch_sample_has_snapshot(sample, FALSE) || sample->first->no_trace)
        return FALSE;
    if (self->n_traced[sample->reason == GX_SNAPSHOT_NEW_DATA] < SURE_SAMPLES &&
        (gx_kernel_modules_has(self->modules, sample) ||
         gx_kernel_modules_count(self->modules) < SURE_MODULES))
        return TRUE;
    gint64 ended_us = __atomic_load_n(&self->ended_us, __ATOMIC_RELAXED);
    double run_ms =
        (double)((ended_us ? ended_us : g_get_monotonic_time()) - self->started_us) / 1000;
    return self->spent_ms + GX_MODULE_MS * gx_kernel_modules_count(self->modules) <
           MAX(BUDGET_MS, BUDGET_SHARE * run_ms) *
               (sample->first == sample ? 1 : LATER_LAUNCHES_PART);
}

static void settle(gpointer data, gpointer tracer)
{
    GxLaunchSample *sample = data;
    GxLaunchTracer *self = tracer;
    if (is_worth_tracing(self, sample)) {
        g_autoptr(GError) error = NULL;
        sample->is_traced = trace(self, sample, &error);
        if (error && !g_cancellable_is_cancelled(self->cancellable))
            sample->no_trace = g_steal_pointer(&error);
        self->n_traced[sample->reason == GX_SNAPSHOT_NEW_DATA]++;
    }
    gx_launch_sample_release(sample);
}

GxLaunchTracer *gx_launch_tracer_new(GxExecSession *session, GxKernelModules *modules,
                                     GCancellable *cancellable)
{
    GxLaunchTracer *self = g_new(GxLaunchTracer, 1);
    *self = (GxLaunchTracer){.session = session,
                             .modules = modules,
                             .cancellable = cancellable,
                             .started_us = g_get_monotonic_time(),
                             .unwritten = gx_findings_new(),
                             .copied = g_hash_table_new(NULL, NULL)};
    gx_kernel_modules_prepare(modules);
    self->thread = g_thread_pool_new(settle, self, 1, TRUE, NULL);
    g_thread_pool_set_sort_function(self->thread, gx_launch_sample_compare, NULL);
    return self;
}

void gx_launch_tracer_add(GxLaunchTracer *self, GxLaunchSample *sample)
{
    gx_kernel_modules_expect(self->modules, sample);
    g_thread_pool_push(self->thread, sample, NULL);
}

void gx_launch_tracer_note_copied(GxLaunchTracer *self, gint64 launch)
{
    if (g_hash_table_size(self->copied) < MAX_COPIED_LAUNCHES)
        g_hash_table_add(self->copied, GSIZE_TO_POINTER(launch));
}

void gx_launch_tracer_finish(GxLaunchTracer *self)
{
    __atomic_store_n(&self->ended_us, g_get_monotonic_time(), __ATOMIC_RELAXED);
    g_thread_pool_free(self->thread, FALSE, TRUE);
    report_unwritten(self);
    g_array_unref(self->unwritten);
    g_hash_table_unref(self->copied);
    g_free(self);
}
