#include "worker/output-sender.h"

#include "common/output/preview.h"

#include <unistd.h>

/* If the runner has gone there is nothing left to do, so the process exits. */
static void send_message(GxOutputSender *sender, GxMessage *message)
{
    if (!gx_channel_send(sender->channel, message, NULL, NULL))
        _exit(0);
}

static void send_curve(const GxCurve *curve, guint first_new, gpointer data)
{
    g_autoptr(GxMessage) message = gx_message_new("curve");
    json_object_set_int_member(message->body, "first", first_new);
    g_ptr_array_add(message->blobs, gx_curve_pack(curve, first_new));
    send_message(data, message);
}

static void send_arrays(const GxPoint *point, void *const *arrays, gpointer data)
{
    GxOutputSender *sender = data;
    for (guint i = 0; i < gx_json_length(sender->job->body, "fetch"); i++) {
        JsonObject *wanted = gx_json_object_at(sender->job->body, "fetch", i);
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
        send_message(sender, message);
    }
}

static void send_previews(const GPtrArray *previews, double busy_lanes, gpointer data)
{
    g_autoptr(GxMessage) message = gx_message_new("preview");
    JsonArray *arrays = gx_json_add_array(message->body, "arrays");
    for (guint i = 0; i < previews->len; i++) {
        const GxPreview *preview = previews->pdata[i];
        JsonObject *object = json_object_new();
        gx_preview_write(preview, object);
        json_array_add_object_element(arrays, object);
        g_ptr_array_add(message->blobs, g_bytes_ref(preview->data));
    }
    if (busy_lanes > 0)
        gx_json_set_number(message->body, "busy_lanes", busy_lanes);
    send_message(data, message);
}

GxBenchmarkListener gx_output_sender_listener(GxOutputSender *sender)
{
    return (GxBenchmarkListener){send_curve, send_arrays, send_previews, sender};
}
