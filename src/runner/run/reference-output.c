#include "common/cxx/diagnostic.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "runner/machine/local-machine.h"
#include "runner/run/attempt.h"
#include "runner/workers/worker-messages.h"

#include <glib/gi18n.h>

/* A formula's reference may take this many budgets, and at least so long. */
#define WITNESS_BUDGETS 10
#define WITNESS_MS 3000

GxPoint gx_run_on_emulator(GxPoint point)
{
    point.device = g_intern_string(gx_local_emulator()->id);
    point.processor = GX_PROCESSOR_EMULATOR;
    return point;
}

static GxPoint witness_for(const GxRun *run, GxPoint point)
{
    if (run->job->compare)
        return gx_run_on_emulator(point);
    GxPoint serial = {point.operation,
                      gx_operation_variant(point.operation, "cpu"),
                      g_intern_static_string(GX_CPU_ID),
                      GX_PROCESSOR_CPU,
                      point.type,
                      GX_MEMORY_PAGEABLE,
                      point.size};
    memcpy(serial.values, point.values, sizeof point.values);
    return serial;
}

void gx_run_dismiss_witness(GxRun *run)
{
    g_clear_pointer(&run->witness.testimony, gx_message_free);
    g_clear_pointer(&run->witness.failure, gx_result_free);
}

static GxMessage *ask_witness(GxRun *run, const GxPoint *point, GxWorkerProcess **worker,
                              GError **error)
{
    GxPoint precise = *point;
    precise.type = GX_TYPE_F64;
    g_autoptr(GxMessage) request =
        gx_worker_message_for_point("reference", point, run->job, run->cancellable, error);
    if (!request ||
        (point->type == GX_TYPE_F32 && !run->job->compare &&
         !gx_worker_message_add_point(request, gx_json_add_object(request->body, "precise"),
                                      &precise, run->job, run->cancellable, error)))
        return NULL;
    *worker =
        gx_worker_pool_get(run->pool, point->device, run->job_message, run->cancellable, error);
    if (!*worker)
        return NULL;

    gx_worker_process_prepare(*worker, point);
    g_autoptr(GxMessage) answer = gx_worker_process_ask(*worker, request, run->cancellable, error);
    const char *error_text = answer ? gx_json_string(answer->body, "error", NULL) : NULL;
    run->witness.ms = answer ? gx_json_number(answer->body, "cost_ms") : 0;
    return error_text ? gx_fail_null(error, GX_ERROR_FAILED, "%s", error_text)
                      : g_steal_pointer(&answer);
}

static void hear_witness(GxRun *run, const GxPoint *point)
{
    const GxPoint *last = &run->witness.point;
    gboolean has_precedent =
        last->operation && gx_point_same_series(last, point) && !run->witness.failure;
    double estimate_ms =
        has_precedent ? run->witness.ms * gx_point_work(point) / gx_point_work(last) : 0;
    gx_run_dismiss_witness(run);
    run->witness.point = *point;
    run->witness.ms = estimate_ms;
    if (!run->job->force &&
        estimate_ms > MAX(WITNESS_BUDGETS * 1000 * run->plan->settings.budget_s, WITNESS_MS))
        return;

    g_autoptr(GError) error = NULL;
    GxWorkerProcess *worker = NULL;
    run->witness.testimony = ask_witness(run, point, &worker, &error);
    if (!error)
        return;
    if (run->job->compare)
        g_prefix_error(&error, "%s ",
                       _("There is nothing to compare with, as it fails on the emulator."));
    run->witness.failure = gx_result_new(point);
    gx_result_set_error(run->witness.failure, error);
    if (worker)
        gx_worker_process_annotate(worker, run->witness.failure);
    if (g_error_matches(error, GX_ERROR, GX_ERROR_TIMEOUT))
        g_array_append_vals(run->failed_points, point, 1);
}

static gboolean has_witness(const GxRun *run, const GxPoint *point)
{
    return point->operation->is_user_code && (run->job->compare || !run->job->file);
}

GxResult *gx_run_consult_witness(GxRun *run, const GxPoint *point, GxMessage *request)
{
    if (!has_witness(run, point))
        return NULL;
    GxPoint witness = witness_for(run, *point);
    if (!run->witness.point.operation || gx_point_compare(&run->witness.point, &witness) != 0)
        hear_witness(run, &witness);

    GxResult *failure = run->witness.failure ? gx_result_copy(run->witness.failure) : NULL;
    const GxMessage *testimony = run->witness.testimony;
    if (failure)
        failure->point = *point;
    if (testimony) {
        json_object_set_member(request->body, "expected",
                               json_object_dup_member(testimony->body, "expected"));
        for (guint i = 0; i < testimony->blobs->len; i++)
            g_ptr_array_add(request->blobs, g_bytes_ref(testimony->blobs->pdata[i]));
    }
    return failure;
}

GxResult *gx_run_skip_if_hopeless(const GxRun *run, const GxPoint *point)
{
    GxPoint witness = has_witness(run, point) ? witness_for(run, *point) : *point;
    for (guint i = 0; i < run->failed_points->len; i++) {
        const GxPoint *failed = &g_array_index(run->failed_points, GxPoint, i);
        if ((!gx_point_same_series(failed, point) && !gx_point_same_series(failed, &witness)) ||
            gx_point_work(failed) >= gx_point_work(point))
            continue;
        GxResult *result = gx_result_new(point);
        gx_result_set_status(
            result, GX_STATUS_SKIPPED,
            g_strdup_printf(_("It failed at size %s already."), gx_point_size_text(failed).text));
        return result;
    }
    return NULL;
}

/* A compiler's own log is full of notes about our additions. */
static char *errors_to_string(const GArray *messages)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < messages->len; i++) {
        g_autofree char *line = gx_diagnostic_to_string(&g_array_index(messages, GxDiagnostic, i));
        if (g_array_index(messages, GxDiagnostic, i).is_error)
            g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", line);
    }
    return g_string_free(text, FALSE);
}

void gx_run_conclude(GxRun *run, GxAttempt *attempt)
{
    GxResult *result = attempt->result;
    if (!result)
        return;
    gboolean is_late = g_error_matches(attempt->error, GX_ERROR, GX_ERROR_TIMEOUT);
    if (is_late || attempt->met_watchdog ||
        g_error_matches(attempt->error, GX_ERROR, GX_ERROR_COMPILE))
        g_array_append_vals(run->failed_points, &result->point, 1);
    if (!result->point.variant->is_user_code)
        return;

    g_autoptr(GArray) messages = gx_diagnostics_new();
    gx_diagnostics_parse(messages, result->status == GX_STATUS_FAILED ? result->message : "",
                         FALSE);
    if (gx_diagnostics_first_error(messages)) {
        gx_result_set_status(result, GX_STATUS_FAILED, errors_to_string(messages));
        gx_result_set_location(result, gx_diagnostics_first_error(messages)->file,
                               gx_diagnostics_first_error(messages)->line);
    }
    if (is_late && run->plan->settings.timeout_s == 0)
        gx_result_extend_message(
            result, gx_text(_("Look for a loop that never ends, or allow more than %d seconds."),
                            GX_USER_CODE_TIMEOUT_S)
                        .text);
    if (result->status == GX_STATUS_UNCHECKED && has_witness(run, &result->point) &&
        !run->witness.testimony)
        gx_result_extend_message(result, _("Its reference would take too long at this size."));
    if (result->status == GX_STATUS_OK && run->job->compare)
        gx_result_extend_message(result, _("The GPU and the emulator agree."));
}
