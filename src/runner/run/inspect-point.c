#include "runner/run/inspect-point.h"

#include "common/util/error.h"

GxMessage *gx_inspect_point(const GxRequest *request, const GxPoint *point,
                            const GxCompiledCode *code, const GxTraceOptions *options,
                            GError **error)
{
    GCancellable *cancellable = request->cancellable;
    GxWorkerProcess *worker = (options ? gx_worker_pool_get : gx_worker_pool_get_beside)(
        request->pool, GX_CPU_ID, request->job_message, cancellable, error);
    g_autoptr(GxMessage) question =
        worker ? gx_point_message_new(request, "inspect", point, code, error) : NULL;
    if (!question)
        return NULL;
    gx_fields_write(gx_trace_options_fields, options ? options : &(GxTraceOptions){0},
                    question->body);
    json_object_set_boolean_member(question->body, "has_timeout", options != NULL);
    gx_worker_process_prepare(worker, point);
    if (!gx_worker_process_send(worker, question, cancellable, error))
        return NULL;

    for (;;) {
        g_autoptr(GxMessage) message = gx_worker_process_receive(worker, cancellable, error);
        if (!message || gx_message_is(message, "inspection"))
            return g_steal_pointer(&message);
        if (!gx_message_is(message, "progress"))
            return gx_fail_null(error, GX_ERROR_FAILED, "%s",
                                gx_json_string(message->body, "error", ""));
        if (options)
            gx_request_reply(request, message, NULL);
    }
}
