#include "runner/protocol/request.h"

#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "runner/build/build-point.h"
#include "runner/machine/local-machine.h"

gboolean gx_request_reply(const GxRequest *request, GxMessage *reply, GError **error)
{
    return gx_channel_reply(request->client, gx_message_id(request->message), reply, error);
}

/* A signature that came with the job is not trusted, so the file is read again. */
static gboolean read_signature(GxJob *job, GCancellable *cancellable, GError **error)
{
    g_auto(GxParsedFile) parsed = {0};
    const GxCompiler *compiler =
        gx_local_compiler(GX_COMPILER_FOR_KERNELS, gx_build_first_device(job), error);
    if (!compiler || !gx_parsed_file_open_for_job(&parsed, job, compiler, cancellable, error))
        return FALSE;
    gx_job_set_signature(job, g_steal_pointer(&parsed.signature));
    return TRUE;
}

GxMessage *gx_request_new_job_message(const GxRequest *request)
{
    const GxJob *job = request->job;
    GxMessage *message = gx_message_new("job");
    json_object_set_object_member(message->body, "job", gx_job_to_json(job, message->blobs));
    json_object_set_boolean_member(message->body, "has_user_code", gx_job_has_user_code(job));
    gx_fields_write(gx_run_settings_fields, &request->plan->settings, message->body);
    return message;
}

gboolean gx_request_set_job(GxRequest *request, GxJob *job, GError **error)
{
    request->job = job;
    if (job->file && !read_signature(job, request->cancellable, error))
        return FALSE;
    request->plan = gx_plan_new(job, gx_local_machine());
    if (gx_plan_refusal(request->plan))
        return gx_refuse(error, "%s", gx_plan_refusal(request->plan)->text);

    request->job_message = gx_request_new_job_message(request);
    return TRUE;
}

gboolean gx_request_read_job(GxRequest *request, GError **error)
{
    const GxMessage *message = request->message;
    GxJob *job = gx_job_from_json(gx_json_object(message->body, "job"), message->blobs, error);
    return job && gx_request_set_job(request, job, error);
}

void gx_request_clear_job(GxRequest *request)
{
    g_clear_pointer(&request->job_message, gx_message_free);
    g_clear_pointer(&request->plan, gx_plan_free);
    g_clear_pointer(&request->job, gx_job_unref);
}

GxWorkerProcess *gx_request_get_worker(const GxRequest *request, const char *device, GError **error)
{
    return gx_worker_pool_get(request->pool, device, request->job_message, request->cancellable,
                              error);
}
