#include "worker/output-sender.h"

#include "common/output/preview.h"

#include <unistd.h>

void gx_send_or_exit(GxChannel *runner, GxMessage *message)
{
    if (!gx_channel_send(runner, message, NULL, NULL))
        _exit(0);
}

void gx_send_curve(GxChannel *runner, const GxCurve *curve, guint first_new)
{
    g_autoptr(GxMessage) message = gx_message_new("curve");
    json_object_set_int_member(message->body, "first", first_new);
    g_ptr_array_add(message->blobs, gx_curve_pack(curve, first_new));
    gx_send_or_exit(runner, message);
}

void gx_send_arrays(GxChannel *runner, JsonObject *job_body, const GxPoint *point,
                    void *const *arrays)
{
    for (guint i = 0; i < gx_json_length(job_body, "fetch"); i++) {
        JsonObject *wanted = gx_json_object_at(job_body, "fetch", i);
        int index = gx_operation_array(point->operation, gx_json_string(wanted, "name", NULL));
        if (index < 0 || !arrays[index])
            continue;

        GxArray array = {gx_point_array_type(point, index), gx_point_array_shape(point, index)};
        gint64 rows = (gint64)array.shape.n[0];
        gint64 first = CLAMP(gx_json_int(wanted, "first", 0), 0, rows - 1);
        gint64 end = CLAMP(gx_json_int(wanted, "end", rows), first + 1, rows);
        gsize row_bytes = (gsize)gx_point_array_bytes(point, index) / rows;
        array.shape.n[0] = end - first;

        g_autoptr(GxMessage) message = gx_message_new("array");
        json_object_set_int_member(message->body, "fetch", i);
        gx_array_write(&array, message->body);
        g_ptr_array_add(message->blobs,
                        g_bytes_new_static((char *)arrays[index] + first * row_bytes,
                                           (end - first) * row_bytes));
        gx_send_or_exit(runner, message);
    }
}

void gx_send_previews(GxChannel *runner, const GPtrArray *previews, double busy_lanes)
{
    g_autoptr(GxMessage) message = gx_message_new("preview");
    JsonArray *arrays = gx_json_add_array(message->body, "arrays");
    GX_FOR_PTRS (const GxPreview, preview, previews) {
        gx_preview_write(preview, gx_json_append_object(arrays));
        g_ptr_array_add(message->blobs, g_bytes_ref(preview->data));
    }
    if (busy_lanes > 0)
        gx_json_set_number(message->body, "busy_lanes", busy_lanes);
    gx_send_or_exit(runner, message);
}
