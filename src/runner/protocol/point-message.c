#include "runner/protocol/point-message.h"

#include "runner/build/build-point.h"
#include "runner/machine/local-machine.h"
#include "worker/execute/loaded-variant.h"

gboolean gx_point_message_write(const GxRequest *request, const GxPoint *point,
                                const GxCompiledCode *code, JsonObject *object, GPtrArray *blobs,
                                GError **error)
{
    if (!gx_variant_check_available(point, error))
        return FALSE;
    gx_point_write(point, gx_json_add_object(object, "point"));
    const GxDevice *device = gx_local_device(point->device);
    if (device)
        json_object_set_object_member(object, "device", gx_device_to_json(device));

    g_autoptr(GxCompiledCode) built = NULL;
    if (!code && point->variant->source)
        built = gx_build_point(point, request->job, GX_COMPILE_IMAGE, request->cancellable, error);
    code = code ? code : built;
    if (!code)
        return !point->variant->source;
    gx_compiled_code_write(code, object, blobs);
    gx_json_set_number(object, "compile_ms", code->compile_ms);
    return TRUE;
}

GxMessage *gx_point_message_new(const GxRequest *request, const char *type, const GxPoint *point,
                                const GxCompiledCode *code, GError **error)
{
    g_autoptr(GxMessage) message = gx_message_new(type);
    if (!gx_point_message_write(request, point, code, message->body, message->blobs, error))
        return NULL;
    return g_steal_pointer(&message);
}
