#include "program/client/requests/live-frame.h"

#include "common/util/error.h"

#include <glib/gi18n.h>
#include <math.h>

static GBytes *next_blob(const GxMessage *message, guint *taken)
{
    return *taken < message->blobs->len ? message->blobs->pdata[(*taken)++] : NULL;
}

static gboolean read_curve(GxFramePoint *shown, JsonObject *object, GBytes *columns)
{
    shown->curve_region = gx_region_read(gx_json_object(object, "curve"));
    shown->method_error = gx_json_number(object, "method_error");
    GxPoint part = gx_live_narrow_curve(&shown->point, &shown->curve_region);
    shown->curve = gx_curve_new_for_point(&part);
    return columns && gx_curve_unpack(shown->curve, 0, columns);
}

static gboolean read_point(GxFramePoint *shown, JsonObject *object, const GxMessage *message,
                           const GxJob *job, guint *blobs_taken)
{
    shown->previews = gx_preview_list_new();
    shown->index = gx_json_int(object, "index", 0);
    shown->step = gx_json_int(object, "step", 0);
    shown->raced_ms = gx_json_number(object, "raced_ms");
    shown->busy_lanes = fmax(gx_json_number(object, "busy_lanes"), 0);
    if (!gx_point_read(&shown->point, gx_json_object(object, "point"), job, NULL))
        return FALSE;
    if (gx_output_traits(shown->point.operation)->is_curve)
        return read_curve(shown, object, next_blob(message, blobs_taken));

    for (guint i = 0; i < gx_json_length(object, "previews"); i++) {
        GBytes *data = next_blob(message, blobs_taken);
        g_autoptr(GxPreview) preview =
            data ? gx_preview_read(gx_json_object_at(object, "previews", i), data, NULL) : NULL;
        if (!preview || !gx_preview_fits(preview, &shown->point))
            return FALSE;
        g_ptr_array_add(shown->previews, g_steal_pointer(&preview));
    }
    return gx_preview_list_find(shown->previews, gx_operation_output(shown->point.operation)) !=
           NULL;
}

GxLiveFrame *gx_live_frame_read(const GxMessage *message, const GxJob *job, GError **error)
{
    g_autoptr(GxLiveFrame) frame = g_new0(GxLiveFrame, 1);
    frame->is_playing = gx_json_flag(message->body, "playing");
    frame->n_controls = gx_json_int(message->body, "controls", 0);
    guint count = gx_json_length(message->body, "points"), blobs_taken = 0;
    gboolean is_valid = count > 0 && count <= GX_MAX_LIVE_POINTS;
    for (guint i = 0; is_valid && i < count; i++)
        is_valid =
            read_point(&frame->points[frame->n_points++],
                       gx_json_object_at(message->body, "points", i), message, job, &blobs_taken);
    if (!is_valid)
        return gx_fail_null(error, GX_ERROR_PROTOCOL, _("The runner sent a damaged frame."));
    return g_steal_pointer(&frame);
}

void gx_live_frame_free(GxLiveFrame *frame)
{
    for (guint i = 0; i < frame->n_points; i++) {
        g_ptr_array_unref(frame->points[i].previews);
        g_free(frame->points[i].curve);
    }
    g_free(frame);
}
