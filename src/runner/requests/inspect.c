/* Serves an `inspect` request: the point is traced, and then compiled for its card, to learn its
 * use of registers and memory. Its estimate comes last. */
#include "common/cxx/diagnostic.h"
#include "common/job/launch-config.h"
#include "common/util/error.h"
#include "runner/build/build-point.h"
#include "runner/cu-file/ptx-listing.h"
#include "runner/estimate/estimator.h"
#include "runner/requests/request-types.h"
#include "runner/run/inspect-point.h"
#include "worker/execute/loaded-variant.h"

#include <glib/gi18n.h>

static void send_resources(const GxRequest *request, const GxPoint *point, const char *kernel)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxMessage) reply = gx_message_new("resources");
    g_autoptr(GxCompiledCode) code =
        gx_build_point(point, request->job, GX_COMPILE_RESOURCES, request->cancellable, &error);
    if (code)
        gx_ptx_listing_write_resources(code->log, gx_compiled_code_symbol(code, kernel),
                                       reply->body);
    gx_diagnostics_keep_first_error(error);
    const char *reason =
        error ? error->message : _("This NVRTC leaves the last step for this card to its driver.");
    if (gx_json_int(reply->body, "registers", 0) == 0)
        gx_json_set_string(reply->body, "no_registers", reason);
    gx_request_reply(request, reply, NULL);
}

/* `inspection` is the worker's message. A kernel with faults has no meaningful time. */
static void send_estimate(const GxRequest *request, const GxPoint *point, JsonObject *inspection,
                          gint64 registers)
{
    g_autoptr(GxMessage) reply = gx_message_new("estimate");
    g_autoptr(GxEstimator) estimator = gx_estimator_new();
    g_auto(GxPointEstimate) outcome = {0};
    if (gx_json_length(inspection, "findings") > 0 || gx_json_string(inspection, "stopped", NULL))
        outcome.reason = g_strdup(_("The kernel has a fault, which must be fixed first."));
    else if (gx_launch_is_too_small(point))
        outcome.reason = g_strdup(_("The grid does not reach every element."));
    else
        outcome = gx_estimator_estimate(estimator, request, point, registers);
    gx_estimate_write(outcome.estimate, reply->body);
    gx_json_set_string(reply->body, "no_estimate", outcome.reason);
    if (!g_cancellable_is_cancelled(request->cancellable))
        gx_request_reply(request, reply, NULL);
}

/* A job may compare two kernels, and the request's `side` says which of them is meant. The point
 * belongs to the plan. */
static const GxPoint *choose_point(const GxRequest *request, GError **error)
{
    guint indices[2];
    guint count = gx_inspection_choose_points(request->job, request->plan, indices, error);
    guint64 side = gx_json_int(request->message->body, "side", 0);
    g_autoptr(GError) cause = NULL;
    if (count == 0)
        return NULL;
    if (side >= count)
        return gx_refuse_null(error, _("The job has no such launch."));
    const GxPoint *point = gx_plan_point(request->plan, indices[side]);
    return gx_variant_check_available(point, &cause) ? point
                                                     : gx_refuse_null(error, "%s", cause->message);
}

gboolean gx_serve_inspect(GxRequest *request, GError **error)
{
    const GxPoint *point =
        gx_request_read_job(request, error) ? choose_point(request, error) : NULL;
    if (!point)
        return FALSE;
    GxTraceOptions options = {0};
    gx_fields_read(gx_trace_options_fields, &options, request->message->body);

    g_autoptr(GxCompiledCode) code =
        gx_build_point(point, request->job, GX_COMPILE_TRACE, request->cancellable, error);
    gx_diagnostics_keep_first_error(*error);
    g_autoptr(GxMessage) answer =
        code ? gx_inspect_point(request, point, code, &options, error) : NULL;
    if (!answer)
        return FALSE;
    const char *kernel = gx_json_string(answer->body, "kernel", NULL);
    if (!kernel && gx_json_string(answer->body, "stopped", NULL))
        return gx_fail(error, GX_ERROR_FAULT, "%s", gx_json_string(answer->body, "stopped", NULL));
    if (!kernel)
        return gx_refuse(error, _("There is no launch %d: the variant makes %d at this size."),
                         (int)options.launch + 1, (int)gx_json_int(answer->body, "launches", 0));
    gx_request_reply(request, answer, NULL);
    if (!options.only_block && !options.watches) {
        send_resources(request, point, kernel);
        if (!request->job->no_estimate)
            send_estimate(request, point, answer->body,
                          CLAMP(options.registers, 0, GX_MAX_REGISTERS));
    }
    return !g_cancellable_set_error_if_cancelled(request->cancellable, error);
}
