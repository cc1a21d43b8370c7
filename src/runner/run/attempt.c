#include "runner/run/attempt.h"

#include "common/cxx/diagnostic.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "runner/protocol/point-message.h"

#include <glib/gi18n.h>

void gx_attempt_clear(GxAttempt *attempt)
{
    g_clear_pointer(&attempt->result, gx_result_free);
    g_clear_error(&attempt->error);
    g_clear_pointer(&attempt->remark, g_free);
}

void gx_attempt_report(const GxAttempt *attempt, const GxRun *run, GxMessage *message)
{
    json_object_set_int_member(message->body, "index", attempt->index);
    if (attempt->is_reported && !gx_request_reply(run->request, message, NULL))
        g_cancellable_cancel(run->request->cancellable);
}

/* Passes on the worker's messages about the point, until its result comes. */
static void await_result(GxAttempt *attempt, const GxRun *run, GxWorkerProcess *worker)
{
    for (;;) {
        g_autoptr(GxMessage) message =
            gx_worker_process_receive(worker, run->request->cancellable, &attempt->error);
        if (!message)
            return;
        if (!gx_message_is(message, "result")) {
            gx_attempt_report(attempt, run, message);
            continue;
        }
        attempt->met_watchdog = gx_json_flag(message->body, "watchdog");
        attempt->cost_ms = gx_json_number(message->body, "cost_ms");
        attempt->remark = g_strdup(gx_json_string(message->body, "remark", NULL));
        attempt->result = gx_result_from_json(gx_json_object(message->body, "result"),
                                              run->request->job, &attempt->error);
        return;
    }
}

void gx_attempt_run(GxAttempt *attempt, GxRun *run, const GxPoint *point)
{
    const GxRequest *request = run->request;
    GError **error = &attempt->error;
    g_autoptr(GxMessage) message =
        gx_point_message_new(request, "point", point, attempt->code, error);
    if (message && gx_reference_output_is_needed(request->job, point)) {
        gx_reference_output_update(&run->reference, request, point, run->failed_points);
        gx_reference_output_attach(&run->reference, message);
        if (run->reference.failure) {
            attempt->result = gx_result_copy(run->reference.failure);
            attempt->result->point = *point;
        }
    }

    GxWorkerProcess *worker =
        message && !attempt->result ? gx_request_get_worker(request, point->device, error) : NULL;
    if (worker) {
        gx_json_set_number(message->body, "timeout_s", attempt->timeout_s);
        gx_worker_process_prepare(worker, point);
        if (gx_worker_process_send(worker, message, request->cancellable, error))
            await_result(attempt, run, worker);
    }
    if (g_cancellable_is_cancelled(request->cancellable) && (!worker || !attempt->result)) {
        g_clear_pointer(&attempt->result, gx_result_free);
        return;
    }
    if (!attempt->result) {
        attempt->result = gx_result_new(point);
        gx_result_set_error(attempt->result, *error);
    }
    if (worker)
        gx_worker_process_annotate(worker, attempt->result);
}

/* Reduces a compiler's log to its errors, since the rest is mostly about the code that we add. */
static void keep_only_errors(GxResult *result)
{
    g_autoptr(GArray) messages = gx_diagnostics_new();
    gx_diagnostics_parse(messages, result->message, FALSE);
    const GxDiagnostic *first = gx_diagnostics_first_error(messages);
    if (!first)
        return;
    GString *text = g_string_new(NULL);
    GX_FOR_ALL (GxDiagnostic, message, messages) {
        g_autofree char *line = gx_diagnostic_to_string(message);
        if (message->is_error)
            g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", line);
    }
    gx_result_set_status(result, GX_STATUS_FAILED, g_string_free(text, FALSE));
    gx_result_set_location(result, first->file, first->line);
}

void gx_attempt_finish(GxAttempt *attempt, GxRun *run)
{
    const GxJob *job = run->request->job;
    GxResult *result = attempt->result;
    if (!result)
        return;
    gboolean timed_out = g_error_matches(attempt->error, GX_ERROR, GX_ERROR_TIMEOUT);
    if (timed_out || attempt->met_watchdog ||
        g_error_matches(attempt->error, GX_ERROR, GX_ERROR_COMPILE))
        g_array_append_val(run->failed_points, result->point);
    if (!result->point.variant->is_user_code)
        return;

    if (result->status == GX_STATUS_FAILED)
        keep_only_errors(result);
    GxText hint = gx_text(_("Look for a loop that never ends, or allow more than %d seconds."),
                          GX_USER_CODE_TIMEOUT_S);
    if (timed_out && run->request->plan->settings.timeout_s == 0)
        gx_result_extend_message(result, hint.text);
    if (result->status == GX_STATUS_UNCHECKED && !run->reference.output &&
        gx_reference_output_is_needed(job, &result->point))
        gx_result_extend_message(result, _("Its reference would take too long at this size."));
    if (result->status == GX_STATUS_OK && job->compare)
        gx_result_extend_message(result, _("The GPU and the emulator agree."));
}
