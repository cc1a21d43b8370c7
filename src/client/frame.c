#include "client/frame.h"

#include "core/error.h"

#include <glib/gi18n.h>
#include <math.h>

static GBytes *next_blob(const GxMessage *message, guint *taken)
{
    return *taken < message->blobs->len ? message->blobs->pdata[(*taken)++] : NULL;
}

static gboolean read_curve(GxScene *scene, JsonObject *object, GBytes *columns)
{
    scene->curve_region = gx_region_read(gx_json_object(object, "curve"));
    scene->method_error = gx_json_number(object, "method_error");
    GxPoint part = gx_live_narrow(&scene->point, &scene->curve_region);
    scene->curve = gx_point_new_curve(&part);
    return columns && gx_curve_unpack(scene->curve, 0, columns);
}

static gboolean read_scene(GxScene *scene, JsonObject *object, const GxMessage *message,
                           const GxJob *job, guint *blobs_taken)
{
    scene->previews = gx_preview_list_new();
    scene->index = gx_json_int(object, "index", 0);
    scene->step = gx_json_int(object, "step", 0);
    scene->raced_ms = gx_json_number(object, "raced_ms");
    scene->busy_lanes = fmax(gx_json_number(object, "busy_lanes"), 0);
    if (!gx_point_read(&scene->point, gx_json_object(object, "point"), job, NULL))
        return FALSE;
    if (scene->point.operation->curve.from)
        return read_curve(scene, object, next_blob(message, blobs_taken));

    for (guint i = 0; i < gx_json_length(object, "previews"); i++) {
        GBytes *data = next_blob(message, blobs_taken);
        g_autoptr(GxPreview) preview =
            data ? gx_preview_read(gx_json_object_at(object, "previews", i), data, NULL) : NULL;
        if (!preview || !gx_preview_fits(preview, &scene->point))
            return FALSE;
        g_ptr_array_add(scene->previews, g_steal_pointer(&preview));
    }
    return gx_preview_list_find(scene->previews, gx_operation_output(scene->point.operation)) !=
           NULL;
}

GxFrame *gx_frame_read(const GxMessage *message, const GxJob *job, GError **error)
{
    g_autoptr(GxFrame) frame = g_new0(GxFrame, 1);
    frame->is_playing = gx_json_flag(message->body, "playing");
    frame->n_controls = gx_json_int(message->body, "controls", 0);
    guint count = gx_json_length(message->body, "points"), blobs_taken = 0;
    gboolean is_whole = count > 0 && count <= GX_LIVE_MAX_POINTS;
    for (guint i = 0; is_whole && i < count; i++)
        is_whole =
            read_scene(&frame->scenes[frame->n_scenes++],
                       gx_json_object_at(message->body, "points", i), message, job, &blobs_taken);
    if (!is_whole)
        return gx_fail_null(error, GX_ERROR_PROTOCOL, _("The runner sent a damaged frame."));
    return g_steal_pointer(&frame);
}

void gx_frame_free(GxFrame *frame)
{
    for (guint i = 0; i < frame->n_scenes; i++) {
        g_ptr_array_unref(frame->scenes[i].previews);
        g_free(frame->scenes[i].curve);
    }
    g_free(frame);
}
