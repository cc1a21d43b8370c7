#include "runner/briefing.h"

#include "core/error.h"
#include "runner/cache.h"
#include "runner/probe.h"
#include "runner/source.h"
#include "worker/task.h"

GxPlan *gx_briefing_read_request(const GxMessage *request, GxJob **job, GError **error)
{
    *job = gx_job_from_json(gx_json_object(request->body, "job"), request->blobs, error);
    if (!*job)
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
    gx_fields_write(gx_settings_fields, settings, briefing->body);
    return briefing;
}

GxMessage *gx_briefing_of_point(const char *type, const GxPoint *point, const GxJob *job,
                                GCancellable *cancellable, GError **error)
{
    if (!gx_task_check(point, error))
        return NULL;
    g_autoptr(GxMessage) briefing = gx_message_new(type);
    gx_point_write(point, gx_json_add_object(briefing->body, "point"));
    const GxDevice *device = gx_machine_device(gx_probe_machine(), point->device, NULL);
    if (device)
        json_object_set_object_member(briefing->body, "device", gx_device_to_json(device));

    g_autoptr(GxSource) source = gx_source_for_point(point, job);
    if (source) {
        const GxCompiler *compiler = gx_probe_compiler(device, error);
        GBytes *image = compiler ? gx_cache_compile(compiler, source, cancellable, error) : NULL;
        if (!image)
            return NULL;
        g_ptr_array_add(briefing->blobs, image);
    }
    return g_steal_pointer(&briefing);
}
