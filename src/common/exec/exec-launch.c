#include "common/exec/exec-launch.h"

#include "common/inspection/inspection-json.h"

GxExecLaunch *gx_exec_launch_new(guint number)
{
    return g_memdup2(&(GxExecLaunch){.number = number}, sizeof(GxExecLaunch));
}

void gx_exec_launch_free(GxExecLaunch *launch)
{
    g_clear_pointer(&launch->inspection, gx_inspection_unref);
    g_clear_pointer(&launch->estimate, gx_estimate_unref);
    g_free(launch);
}

gboolean gx_exec_launch_update(GxExecLaunch *launch, const GxMessage *reply, GError **error)
{
    if (gx_json_string(reply->body, "kernel", NULL)) {
        g_clear_pointer(&launch->inspection, gx_inspection_unref);
        launch->inspection = gx_inspection_from_message(reply, error);
        if (!launch->inspection)
            return FALSE;
    }
    if (!gx_json_object(reply->body, "estimate"))
        return TRUE;
    g_clear_pointer(&launch->estimate, gx_estimate_unref);
    return gx_estimate_read(&launch->estimate, reply->body) || gx_json_refuse(error, "estimate");
}

void gx_exec_launch_write(const GxExecLaunch *launch, JsonObject *object)
{
    json_object_set_int_member(object, "launch", launch->number);
    if (launch->inspection)
        gx_inspection_write(launch->inspection, gx_json_add_object(object, "inspection"));
    gx_estimate_write(launch->estimate, object);
}
