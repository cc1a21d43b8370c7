#include "runner/requests/inspect.h"

#include "common/cxx/diagnostic.h"
#include "common/inspection/inspection.h"
#include "common/util/error.h"
#include "runner/build/build-point.h"
#include "runner/cu-file/ptx-listing.h"
#include "runner/machine/local-machine.h"
#include "runner/workers/worker-messages.h"
#include "worker/execute/loaded-variant.h"

#include <glib/gi18n.h>

typedef struct {
    const GxMessage *request; /* NULL for the inspection that is part of a run */
    GxChannel *client;
    GCancellable *cancellable;
    const GxJob *job;
    GxPoint point;
    GxTraceOptions focus;
} Inspecting;

static void tell_client(const Inspecting *self, GxMessage *message)
{
    gx_channel_reply(self->client, gx_message_id(self->request), message, NULL);
}

void gx_inspect_keep_first_error(GError *error)
{
    g_autoptr(GArray) messages = gx_diagnostics_new();
    if (!g_error_matches(error, GX_ERROR, GX_ERROR_COMPILE))
        return;
    gx_diagnostics_parse(messages, error->message, TRUE);
    g_free(error->message);
    error->message = gx_diagnostic_to_string(gx_diagnostics_first_error(messages));
}

static GxMessage *ask_worker(const Inspecting *self, GxWorkerProcess *worker,
                             const GxCompiledCode *code, GError **error)
{
    g_autoptr(GxMessage) question = gx_message_new("inspect");
    gx_point_write(&self->point, gx_json_add_object(question->body, "point"));
    json_object_set_object_member(
        question->body, "device",
        gx_device_to_json(gx_machine_device(gx_local_machine(), self->point.device, NULL)));
    gx_fields_write(gx_trace_options_fields, &self->focus, question->body);
    json_object_set_boolean_member(question->body, "has_timeout", self->request != NULL);
    gx_compiled_code_write(code, question->body, question->blobs);
    gx_worker_process_prepare(worker, &self->point);
    if (!gx_worker_process_send(worker, question, self->cancellable, error))
        return NULL;

    for (;;) {
        g_autoptr(GxMessage) message = gx_worker_process_receive(worker, self->cancellable, error);
        if (!message)
            return NULL;
        if (gx_json_flag(message->body, "backend_lost"))
            gx_worker_process_kill(worker);
        if (gx_message_is(message, "inspection"))
            return g_steal_pointer(&message);
        if (!gx_message_is(message, "progress"))
            return gx_fail_null(error, GX_ERROR_FAILED, "%s",
                                gx_json_string(message->body, "error", ""));
        if (self->request)
            tell_client(self, message);
    }
}

GxMessage *gx_inspect_point(GxWorkerProcess *worker, const GxPoint *point,
                            const GxCompiledCode *code, GCancellable *cancellable, GError **error)
{
    return ask_worker(&(Inspecting){.cancellable = cancellable, .point = *point}, worker, code,
                      error);
}

static void send_resources(const Inspecting *self, const char *kernel)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxMessage) reply = gx_message_new("resources");
    g_autoptr(GxCompiledCode) code =
        gx_build_point(&self->point, self->job, GX_COMPILE_RESOURCES, self->cancellable, &error);
    if (code)
        gx_ptx_listing_write_resources(code->log, gx_compiled_code_symbol(code, kernel),
                                       reply->body);
    gx_inspect_keep_first_error(error);
    if (gx_json_int(reply->body, "registers", 0) == 0)
        gx_json_set_string(reply->body, "no_registers",
                           error
                               ? error->message
                               : _("This NVRTC leaves the last step for this card to its driver."));
    tell_client(self, reply);
}

static gboolean choose_point(Inspecting *self, const GxPlan *plan, GError **error)
{
    guint indices[2], count = gx_inspection_choose_points(self->job, plan, indices, error);
    guint64 side = gx_json_int(self->request->body, "side", 0);
    g_autoptr(GError) reason = NULL;
    if (count == 0)
        return FALSE;
    if (side >= count)
        return gx_refuse(error, _("The job has no such launch."));
    self->point = *gx_plan_point(plan, indices[side]);
    gx_fields_read(gx_trace_options_fields, &self->focus, self->request->body);
    return gx_variant_check_available(&self->point, &reason) ||
           gx_refuse(error, "%s", reason->message);
}

gboolean gx_inspect_serve(const GxMessage *request, GxWorkerPool *pool, GxChannel *client,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(GxJob) job = NULL;
    g_autoptr(GxPlan) plan = gx_read_job_request(request, &job, cancellable, error);
    Inspecting self = {request, client, cancellable, job};
    if (!plan || !choose_point(&self, plan, error))
        return FALSE;

    g_autoptr(GxCompiledCode) code =
        gx_build_point(&self.point, job, GX_COMPILE_TRACE, cancellable, error);
    gx_inspect_keep_first_error(*error);
    g_autoptr(GxMessage) job_message = gx_worker_message_for_job(job, &plan->settings);
    GxWorkerProcess *worker =
        code ? gx_worker_pool_get(pool, GX_CPU_ID, job_message, cancellable, error) : NULL;
    g_autoptr(GxMessage) answer = worker ? ask_worker(&self, worker, code, error) : NULL;
    if (!answer)
        return FALSE;
    const char *kernel = gx_json_string(answer->body, "kernel", NULL);
    if (!kernel && gx_json_string(answer->body, "stopped", NULL))
        return gx_fail(error, GX_ERROR_FAULT, "%s", gx_json_string(answer->body, "stopped", NULL));
    if (!kernel)
        return gx_refuse(error, _("There is no launch %d: the variant makes %d at this size."),
                         (int)self.focus.launch + 1, (int)gx_json_int(answer->body, "launches", 0));
    tell_client(&self, answer);
    if (!self.focus.only_block && !self.focus.watches)
        send_resources(&self, kernel);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
