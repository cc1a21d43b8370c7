#include "runner/workers/worker-messages.h"

#include "common/user-code/user-code.h"
#include "common/util/error.h"
#include "runner/build/build-point.h"
#include "runner/machine/local-machine.h"
#include "worker/execute/loaded-variant.h"

/* A signature that came with the job is not relied on. */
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

GxPlan *gx_read_job_request(const GxMessage *request, GxJob **job, GCancellable *cancellable,
                            GError **error)
{
    *job = gx_job_from_json(gx_json_object(request->body, "job"), request->blobs, error);
    if (!*job || ((*job)->file && !read_signature(*job, cancellable, error)))
        return NULL;
    g_autoptr(GxPlan) plan = gx_plan_new(*job, gx_local_machine());
    if (gx_plan_refusal(plan))
        return gx_refuse_null(error, "%s", gx_plan_refusal(plan)->text);
    return g_steal_pointer(&plan);
}

GxMessage *gx_worker_message_for_job(const GxJob *job, const GxRunSettings *settings)
{
    GxMessage *message = gx_message_new("job");
    json_object_set_object_member(message->body, "job", gx_job_to_json(job, message->blobs));
    json_object_set_boolean_member(message->body, "has_user_code", gx_job_has_user_code(job));
    gx_fields_write(gx_run_settings_fields, settings, message->body);
    return message;
}

gboolean gx_worker_message_add_point(GxMessage *message, JsonObject *object, const GxPoint *point,
                                     const GxJob *job, GCancellable *cancellable, GError **error)
{
    if (!gx_variant_check_available(point, error))
        return FALSE;
    gx_point_write(point, gx_json_add_object(object, "point"));
    const GxDevice *device = gx_machine_device(gx_local_machine(), point->device, NULL);
    if (device)
        json_object_set_object_member(object, "device", gx_device_to_json(device));

    g_autoptr(GxCompiledCode) code =
        point->variant->source ? gx_build_point(point, job, GX_COMPILE_IMAGE, cancellable, error)
                               : NULL;
    if (code)
        gx_compiled_code_write(code, object, message->blobs);
    return code || !point->variant->source;
}

GxMessage *gx_worker_message_for_point(const char *type, const GxPoint *point, const GxJob *job,
                                       GCancellable *cancellable, GError **error)
{
    g_autoptr(GxMessage) message = gx_message_new(type);
    GxBuildTimer timer = gx_build_timer_start();
    if (!gx_worker_message_add_point(message, message->body, point, job, cancellable, error))
        return NULL;
    gx_json_set_number(message->body, "compile_ms",
                       point->variant->source ? gx_build_timer_ms(&timer) : 0);
    return g_steal_pointer(&message);
}
