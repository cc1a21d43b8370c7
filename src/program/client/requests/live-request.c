#include "program/client/requests/live-request.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

/* The worker makes one frame while the window draws the other. */
#define FRAMES_IN_FLIGHT 2

/* While a remote machine is playing, frames are throttled to the bytes that the link carries in a
 * 25th of a second. A paused frame is sent in full. */
#define WANTED_FRAMES_PER_S 25
#define FIRST_FRAME_BYTES (256 << 10)
#define LEAST_FRAME_BYTES (16 << 10)
#define DECAY 0.8 /* each frame multiplies the weight of earlier ones in the rate by this */

struct GxLiveRequest {
    GxClient *client;
    guint id; /* 0 once the request has ended */
    GxReport *report;
    GxLiveListener listener;
    GxLiveFrame *frame;
    guint n_uncredited;               /* frames that arrived since one was last taken */
    guint64 n_controls, last_visible; /* controls sent, and the last that changes a frame */
    GxViewport viewport;              /* as last set; its width is 0 until then */
    gboolean is_throttled;
    double frame_bytes; /* the limit on a frame while throttled */
    double carried_bytes, carried_us;
};

static GxMessage *new_control(const char *action)
{
    GxMessage *control = gx_message_new("control");
    gx_json_set_string(control->body, "action", action);
    return control;
}

static void post(GxLiveRequest *live, GxMessage *control)
{
    if (live->id)
        gx_client_control(live->client, live->id, control);
    else
        gx_message_free(control);
}

static void send_control(GxLiveRequest *live, GxMessage *control)
{
    live->last_visible = ++live->n_controls;
    post(live, control);
}

/* Lets the runner send this many more frames. */
static void give_credit(GxLiveRequest *live, guint frames)
{
    GxMessage *control = new_control("credit");
    json_object_set_int_member(control->body, "frames", frames);
    post(live, control);
}

static void abandon(GxLiveRequest *live)
{
    if (live->id) {
        gx_client_cancel(live->client, live->id);
        gx_client_forget(live->client, live->id);
    }
    live->id = 0;
}

static const GxPoint *point_at(const GxLiveRequest *live, guint64 index)
{
    return index < live->report->entries->len ? &gx_report_entry(live->report, index)->point : NULL;
}

static void send_viewport(GxLiveRequest *live)
{
    const GxViewport *viewport = &live->viewport;
    gint64 bytes = (gint64)viewport->bytes;
    if (live->is_throttled && (bytes == 0 || (double)bytes > live->frame_bytes))
        bytes = (gint64)live->frame_bytes;
    GxMessage *control = new_control("view");
    gx_region_write(&viewport->region, control->body);
    json_object_set_int_member(control->body, "width", viewport->width);
    json_object_set_int_member(control->body, "height", viewport->height);
    gx_json_set_number(control->body, "low", viewport->low);
    gx_json_set_number(control->body, "high", viewport->high);
    json_object_set_boolean_member(control->body, "inputs", viewport->with_inputs);
    if (bytes > 0)
        json_object_set_int_member(control->body, "bytes", bytes);
    send_control(live, control);
}

static void set_playing(GxLiveRequest *live, gboolean is_playing)
{
    gboolean was_throttled = live->is_throttled;
    live->is_throttled = is_playing && gx_client_get_name(live->client);
    if (live->is_throttled != was_throttled && live->viewport.width > 0)
        send_viewport(live);
}

/* Updates the link's measured rate, and from it `frame_bytes`. That changes seldom and in large
 * steps, so that the picture's resolution does not flicker. */
static void measure_link(GxLiveRequest *live, const GxMessage *frame)
{
    live->carried_bytes *= DECAY;
    for (guint i = 0; i < frame->blobs->len; i++)
        live->carried_bytes += (double)g_bytes_get_size(frame->blobs->pdata[i]);
    live->carried_us = DECAY * live->carried_us + (double)frame->blobs_us + 1;
    double fitting = live->carried_bytes / live->carried_us * G_USEC_PER_SEC / WANTED_FRAMES_PER_S,
           before = live->frame_bytes;
    if (fitting > 3 * before && live->is_throttled)
        live->frame_bytes = MIN(2 * before, GX_LIVE_FRAME_BYTES);
    else if (fitting < 0.7 * before)
        live->frame_bytes = MAX(fitting, LEAST_FRAME_BYTES);
    if (live->frame_bytes != before && live->is_throttled && live->viewport.width > 0)
        send_viewport(live);
}

static gboolean read_frame(GxLiveRequest *live, const GxMessage *reply, GError **error)
{
    g_autoptr(GxLiveFrame) frame = gx_live_frame_read(reply, live->report->job, error);
    if (!frame)
        return FALSE;
    for (const GxFramePoint *shown = frame->points; shown < frame->points + frame->n_points;
         shown++) {
        const GxPoint *asked = point_at(live, shown->index);
        if (!asked || gx_point_compare(asked, &shown->point) & (GX_ASPECT_PARAMETER - 1))
            return gx_fail(error, GX_ERROR_PROTOCOL,
                           _("The runner ran a point that was not asked for. Its devices may have "
                             "changed; start the program again."));
    }
    g_clear_pointer(&live->frame, gx_live_frame_free);
    live->frame = g_steal_pointer(&frame);
    live->n_uncredited++;
    measure_link(live, reply);
    if (live->listener.frame_came)
        live->listener.frame_came(live->listener.data);
    return TRUE;
}

static gboolean read_values(GxLiveRequest *live, const GxMessage *reply, GError **error)
{
    const GxPoint *point = point_at(live, gx_json_int(reply->body, "index", -1));
    g_autoptr(GxArray) values = gx_array_read(reply->body, gx_message_blob(reply), NULL);
    GxArraySlice excerpt;
    if (!point || !values || !gx_array_slice_read(&excerpt, point, reply->body, NULL) ||
        !gx_shape_equal(&excerpt.count, &values->shape))
        return gx_fail(error, GX_ERROR_PROTOCOL, _("The runner sent damaged values."));
    if (live->listener.fetched)
        live->listener.fetched(&excerpt, values, live->listener.data);
    return TRUE;
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    GxLiveRequest *live = data;
    g_autoptr(GError) error = NULL;
    const char *message = gx_json_string(reply->body, "message", NULL);
    if (gx_message_is(reply, "frame"))
        read_frame(live, reply, &error);
    else if (gx_message_is(reply, "values"))
        read_values(live, reply, &error);
    else if (gx_message_is(reply, "refusal") && message && live->listener.refused)
        live->listener.refused(message, live->listener.data);
    else if (gx_message_is(reply, "done"))
        live->id = 0;

    if (error)
        abandon(live);
    if (!live->id && live->listener.ended)
        live->listener.ended(error ? error->message : message, live->listener.data);
}

GxLiveRequest *gx_live_request_new(GxClient *client, GxReport *report, const guint *indices,
                                   guint count, const GxLiveListener *listener)
{
    GxMessage *request = gx_message_new("live");
    json_object_set_object_member(request->body, "job",
                                  gx_job_to_json(report->job, request->blobs));
    JsonArray *only = gx_json_add_array(request->body, "only");
    for (guint i = 0; i < count; i++)
        json_array_add_int_element(only, indices[i]);

    GxLiveRequest *live = g_new(GxLiveRequest, 1);
    *live = (GxLiveRequest){client, gx_client_request(client, request, on_reply, live),
                            gx_report_ref(report), *listener, .frame_bytes = FIRST_FRAME_BYTES};
    return live;
}

void gx_live_request_begin(GxLiveRequest *live)
{
    give_credit(live, FRAMES_IN_FLIGHT);
}

void gx_live_request_free(GxLiveRequest *live)
{
    abandon(live);
    g_clear_pointer(&live->frame, gx_live_frame_free);
    gx_report_unref(live->report);
    g_free(live);
}

GxLiveFrame *gx_live_request_take_frame(GxLiveRequest *live)
{
    if (live->n_uncredited > 0)
        give_credit(live, live->n_uncredited);
    live->n_uncredited = 0;
    return g_steal_pointer(&live->frame);
}

gboolean gx_live_request_is_current(const GxLiveRequest *live, const GxLiveFrame *frame)
{
    return frame->n_controls >= live->last_visible;
}

static GxMessage *new_stepping_control(const char *action, guint64 steps, gboolean is_race)
{
    GxMessage *control = new_control(action);
    json_object_set_int_member(control->body, "steps", (gint64)steps);
    json_object_set_boolean_member(control->body, "race", is_race);
    return control;
}

void gx_live_request_play(GxLiveRequest *live, GxPlayRate rate)
{
    GxMessage *control = new_stepping_control("play", rate.steps, rate.is_race);
    if (rate.ms > 0)
        gx_json_set_number(control->body, "ms", rate.ms);
    set_playing(live, TRUE);
    send_control(live, control);
}

void gx_live_request_pause(GxLiveRequest *live)
{
    send_control(live, new_control("pause"));
    set_playing(live, FALSE);
}

void gx_live_request_step(GxLiveRequest *live, guint64 steps, gboolean is_race)
{
    send_control(live, new_stepping_control("step", steps, is_race));
}

void gx_live_request_reset(GxLiveRequest *live)
{
    send_control(live, new_control("reset"));
}

void gx_live_request_paint(GxLiveRequest *live, const GxBrush *brush)
{
    GxMessage *control = new_control("paint");
    gx_brush_write(brush, control->body);
    send_control(live, control);
}

void gx_live_request_set(GxLiveRequest *live, JsonObject *values)
{
    GxMessage *control = new_control("set");
    json_object_set_object_member(control->body, "values", values);
    send_control(live, control);
}

void gx_live_request_set_viewport(GxLiveRequest *live, const GxViewport *viewport)
{
    live->viewport = *viewport;
    send_viewport(live);
}

void gx_live_request_fetch(GxLiveRequest *live, guint index, const GxArraySlice *excerpt)
{
    GxMessage *control = new_control("fetch");
    json_object_set_int_member(control->body, "index", index);
    gx_array_slice_write(excerpt, point_at(live, index)->operation, control->body);
    live->n_controls++;
    post(live, control);
}
