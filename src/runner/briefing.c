#include "runner/briefing.h"

#include "core/error.h"
#include "core/own.h"
#include "runner/build.h"
#include "runner/probe.h"
#include "worker/task.h"

/* A signature that came with the job is not relied on. */
static gboolean read_signature(GxJob *job, GCancellable *cancellable, GError **error)
{
    g_auto(GxReading) reading = {0};
    const GxCompiler *compiler =
        gx_probe_compiler(GX_COMPILER_FOR_KERNELS, gx_build_first_device(job), error);
    if (!compiler || !gx_reading_open_for_job(&reading, job, compiler, cancellable, error))
        return FALSE;
    gx_job_set_signature(job, g_steal_pointer(&reading.signature));
    return TRUE;
}

GxPlan *gx_briefing_read_request(const GxMessage *request, GxJob **job, GCancellable *cancellable,
                                 GError **error)
{
    *job = gx_job_from_json(gx_json_object(request->body, "job"), request->blobs, error);
    if (!*job || ((*job)->file && !read_signature(*job, cancellable, error)))
        return NULL;
    g_autoptr(GxPlan) plan = gx_plan_new(*job, gx_probe_machine());
    if (gx_plan_refusal(plan))
        return gx_refuse_null(error, "%s", gx_plan_refusal(plan)->text);
    return g_steal_pointer(&plan);
}

GxMessage *gx_briefing_of_job(const GxJob *job, const GxSettings *settings)
{
    GxMessage *briefing = gx_message_new("job");
    json_object_set_object_member(briefing->body, "job", gx_job_to_json(job, briefing->blobs));
    json_object_set_boolean_member(briefing->body, "has_user_code", gx_own_has_code(job));
    gx_fields_write(gx_settings_fields, settings, briefing->body);
    return briefing;
}

gboolean gx_briefing_add_point(GxMessage *briefing, JsonObject *object, const GxPoint *point,
                               const GxJob *job, GCancellable *cancellable, GError **error)
{
    if (!gx_task_check(point, error))
        return FALSE;
    gx_point_write(point, gx_json_add_object(object, "point"));
    const GxDevice *device = gx_machine_device(gx_probe_machine(), point->device, NULL);
    if (device)
        json_object_set_object_member(object, "device", gx_device_to_json(device));

    g_autoptr(GxCode) code =
        point->variant->source ? gx_build_for(point, job, GX_GOAL_IMAGE, cancellable, error) : NULL;
    if (code)
        gx_code_write(code, object, briefing->blobs);
    return code || !point->variant->source;
}

GxMessage *gx_briefing_of_point(const char *type, const GxPoint *point, const GxJob *job,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(GxMessage) briefing = gx_message_new(type);
    GxBuildTimer timer = gx_build_timer_start();
    if (!gx_briefing_add_point(briefing, briefing->body, point, job, cancellable, error))
        return NULL;
    gx_json_set_number(briefing->body, "compile_ms",
                       point->variant->source ? gx_build_timer_ms(&timer) : 0);
    return g_steal_pointer(&briefing);
}
