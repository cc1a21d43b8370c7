/* Serves a `live` request: handles its controls, and sends the frames that they lead to.
 *
 * A frame is made only when something has changed and the client has given credit for a frame, and
 * only after the waiting controls have been handled. So frames never queue up, and each shows the
 * latest values. */
#include "common/util/error.h"
#include "common/util/strv.h"
#include "runner/requests/live-session.h"
#include "runner/requests/request-types.h"

#include <glib/gi18n.h>
#include <math.h>

#define DEFAULT_RATE 60
#define DEFAULT_TURN_MS 8
#define MAX_CREDIT 64
/* How often an idle request checks that its workers are alive. */
#define WATCH_US 200000

typedef struct {
    const GxRequest *request;
    GxLiveSession *session;
    JsonObject *view;  /* the last "view" control, or NULL */
    gint64 credit;     /* how many more frames the client is ready for */
    gint64 n_controls; /* handled or refused so far, not counting credits */
    gboolean has_changed, is_playing, is_race;
    guint64 steps; /* the most steps in one frame, while playing */
    double turn_ms;
    gint64 period_us, due_us;
} Live;

static gboolean send_reply(const Live *live, GxMessage *message, GError **error)
{
    json_object_set_int_member(message->body, "controls", live->n_controls);
    return gx_request_reply(live->request, message, error);
}

static gboolean read_steps(const Live *live, JsonObject *control, guint64 *steps, GError **error)
{
    gint64 count = gx_json_int(control, "steps", json_object_has_member(control, "steps") ? 0 : 1);
    if (!gx_live_session_check_evolves(live->session, error))
        return FALSE;
    if (count < 1)
        return gx_refuse(error, _("“steps” must be a whole number above 0."));
    *steps = count;
    return TRUE;
}

static gboolean play(Live *live, JsonObject *control, GError **error)
{
    if (!read_steps(live, control, &live->steps, error))
        return FALSE;
    double ms = gx_json_number(control, "ms"), rate = gx_json_number(control, "rate");
    live->turn_ms = ms > 0 ? ms : DEFAULT_TURN_MS;
    live->period_us = (gint64)(G_USEC_PER_SEC / (rate >= 1 ? rate : DEFAULT_RATE));
    live->is_race = gx_json_flag(control, "race");
    live->is_playing = TRUE;
    return TRUE;
}

static gboolean stop_playing(Live *live, JsonObject *control, GError **error)
{
    live->is_playing = FALSE;
    return TRUE;
}

static gboolean step(Live *live, JsonObject *control, GError **error)
{
    guint64 steps = 0;
    if (!read_steps(live, control, &steps, error))
        return FALSE;
    live->is_playing = FALSE;
    return gx_json_flag(control, "race")
               ? gx_live_session_race(live->session, steps, DEFAULT_TURN_MS, error)
               : gx_live_session_advance(live->session, steps, INFINITY, error);
}

static gboolean reset(Live *live, JsonObject *control, GError **error)
{
    return gx_live_session_reset(live->session, error);
}

static gboolean paint(Live *live, JsonObject *control, GError **error)
{
    return gx_live_session_paint(live->session, control, error);
}

static gboolean set(Live *live, JsonObject *control, GError **error)
{
    return gx_live_session_set(live->session, control, error);
}

static gboolean view(Live *live, JsonObject *control, GError **error)
{
    g_clear_pointer(&live->view, json_object_unref);
    live->view = json_object_ref(control);
    return TRUE;
}

static gboolean fetch(Live *live, JsonObject *control, GError **error)
{
    g_autoptr(GxMessage) values = gx_live_session_fetch(live->session, control, error);
    return values && send_reply(live, values, error);
}

static const struct {
    const char *name;
    gboolean (*handle)(Live *live, JsonObject *control, GError **error);
} actions[] = {
    {"play", play},   {"pause", stop_playing}, {"step", step},
    {"reset", reset}, {"paint", paint},        {"set", set},
    {"view", view},   {"fetch", fetch},        {0},
};

/* A control that is refused is answered with a "refusal", and the request goes on. */
static gboolean handle_control(Live *live, JsonObject *control, GError **error)
{
    const char *name = gx_json_string(control, "action", "");
    if (g_str_equal(name, "credit")) {
        gint64 frames = CLAMP(gx_json_int(control, "frames", 1), 0, MAX_CREDIT);
        live->credit = MIN(live->credit + frames, MAX_CREDIT);
        return TRUE;
    }

    g_autoptr(GError) cause = NULL;
    g_autofree const char **names = gx_strv_of_rows(actions);
    int index = gx_strv_choose(names, name, _("There is no action “%s”. Choose from: %s."), &cause);
    live->n_controls++;
    if (index >= 0 && actions[index].handle(live, control, &cause)) {
        live->has_changed |= actions[index].handle != fetch;
        return TRUE;
    }
    if (!g_error_matches(cause, GX_ERROR, GX_ERROR_INVALID)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    g_autoptr(GxMessage) refusal = gx_message_new("refusal");
    gx_json_set_string(refusal->body, "action", name);
    gx_json_set_string(refusal->body, "message", cause->message);
    return send_reply(live, refusal, error);
}

static gboolean send_frame(Live *live, GError **error)
{
    if (live->is_playing) {
        /* Late frames are not made up for. */
        live->due_us = MAX(live->due_us + live->period_us, g_get_monotonic_time());
        if (!(live->is_race ? gx_live_session_race : gx_live_session_advance)(
                live->session, live->steps, live->turn_ms, error))
            return FALSE;
    }
    g_autoptr(GxMessage) frame = gx_live_session_frame(live->session, live->view, error);
    if (!frame)
        return FALSE;
    json_object_set_boolean_member(frame->body, "playing", live->is_playing);
    live->credit--;
    live->has_changed = FALSE;
    return send_reply(live, frame, error);
}

/* Returns microseconds, or -1 when no frame is wanted. */
static gint64 time_to_frame(const Live *live)
{
    if (live->credit == 0 || !(live->is_playing || live->has_changed))
        return -1;
    return live->is_playing ? MAX(live->due_us - g_get_monotonic_time(), 0) : 0;
}

/* Waits for a control or for the time of the next frame, handles the controls, and sends the frame
 * if one is due. */
static gboolean run_iteration(Live *live, GError **error)
{
    GAsyncQueue *controls = live->request->controls;
    gint64 wait_us = time_to_frame(live);
    GxMessage *control = g_async_queue_timeout_pop(controls, wait_us < 0 ? WATCH_US : wait_us);
    if (!control && wait_us < 0)
        return gx_live_session_check_workers(live->session, error);

    /* Controls that arrive during this loop wait until after the frame. Otherwise a moving mouse
     * could put the frame off for ever. */
    for (int left = g_async_queue_length(controls); control; left--) {
        gboolean is_handled =
            !gx_message_is(control, "control") || handle_control(live, control->body, error);
        gx_message_free(control);
        if (!is_handled)
            return FALSE;
        control = left > 0 ? g_async_queue_pop(controls) : NULL;
    }
    return time_to_frame(live) != 0 || send_frame(live, error);
}

/* Ends the wait for a control, so that a cancellation is seen at once. */
static void wake(GCancellable *cancellable, gpointer controls)
{
    g_async_queue_push(controls, gx_message_new("wake"));
}

gboolean gx_serve_live(GxRequest *request, GError **error)
{
    g_autofree GxLiveSession *session = gx_live_session_new(request, error);
    if (!session)
        return FALSE;
    Live live = {.request = request, .session = session, .has_changed = TRUE};
    GCancellable *cancellable = request->cancellable;
    gulong handler = g_cancellable_connect(cancellable, G_CALLBACK(wake), request->controls, NULL);
    while (!g_cancellable_set_error_if_cancelled(cancellable, error) && run_iteration(&live, error))
        continue;
    g_cancellable_disconnect(cancellable, handler);
    g_clear_pointer(&live.view, json_object_unref);
    /* A session ends only by a cancellation or a failure. */
    return FALSE;
}
