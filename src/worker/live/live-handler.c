/* The runner has validated every question, so any failure here comes from the point itself. */
#include "worker/live/live-handler.h"

#include "common/util/strv.h"
#include "worker/live/live-frame.h"

#include <math.h>
#include <stdio.h>

/* One question, the point that it is about, and the answer that is being written. */
typedef struct {
    const GxExecutor *base;
    GxLivePoint **live;
    const GxMessage *question;
    GxMessage *answer;
} Exchange;

void gx_live_handler_clear(GxLiveHandler *handler)
{
    for (guint i = 0; i < GX_MAX_LIVE_POINTS; i++)
        g_clear_pointer(&handler->points[i], gx_live_point_free);
}

static gboolean open_point(const Exchange *exchange, GError **error)
{

    JsonObject *body = exchange->question->body;
    GxPoint point;
    if (!gx_point_read(&point, gx_json_object(body, "point"), exchange->base->job, error))
        return FALSE;
    *exchange->live = gx_live_point_new(
        exchange->base, &point, gx_device_from_json(gx_json_object(body, "device")),
        gx_compiled_code_read(body, exchange->question->blobs), error);
    return *exchange->live != NULL;
}

static gboolean change(const Exchange *exchange, GError **error)
{
    GxPoint point;
    if (!gx_point_read(&point, gx_json_object(exchange->question->body, "point"),
                       exchange->base->job, error))
        return FALSE;
    gx_live_point_change(*exchange->live, &point);
    return TRUE;
}

static gboolean advance(const Exchange *exchange, GError **error)
{
    JsonObject *body = exchange->question->body;
    double ms = gx_json_number(body, "ms");
    GxStepSpan limits = {gx_json_int(body, "steps", 1), isnan(ms) ? INFINITY : ms}, taken, timed;
    if (!gx_live_point_advance(*exchange->live, limits, &taken, &timed, error))
        return FALSE;
    json_object_set_int_member(exchange->answer->body, "steps", (gint64)taken.steps);
    gx_json_set_number(exchange->answer->body, "ms", taken.ms);
    json_object_set_int_member(exchange->answer->body, "timed_steps", (gint64)timed.steps);
    gx_json_set_number(exchange->answer->body, "timed_ms", timed.ms);
    return TRUE;
}

static gboolean reset(const Exchange *exchange, GError **error)
{
    return gx_live_point_reset(*exchange->live, error);
}

static gboolean paint(const Exchange *exchange, GError **error)
{
    GxBrush brush;
    return gx_brush_read(&brush, exchange->question->body, error) &&
           gx_live_point_paint(*exchange->live, &brush, error);
}

static gboolean make_frame(const Exchange *exchange, GError **error)
{
    JsonObject *body = exchange->question->body;
    GxInvocation call;
    if (!gx_live_point_read(*exchange->live, &call, error))
        return FALSE;
    gx_live_frame_add(&call, gx_json_object(body, "view"), gx_json_int(body, "bytes", 0),
                      exchange->answer);
    return TRUE;
}

static gboolean fetch(const Exchange *exchange, GError **error)
{
    GxInvocation call;
    GxArraySlice slice;
    if (!gx_live_point_read(*exchange->live, &call, error) ||
        !gx_array_slice_read(&slice, call.point, exchange->question->body, error))
        return FALSE;
    GxArray array = {gx_point_array_type(call.point, slice.array), slice.count};
    gx_array_slice_write(&slice, call.point->operation, exchange->answer->body);
    gx_array_write(&array, exchange->answer->body);
    g_ptr_array_add(exchange->answer->blobs,
                    gx_array_slice_copy(&slice, call.point, call.arrays[slice.array]));
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*serve)(const Exchange *exchange, GError **error);
} actions[] = {
    {"open", open_point}, {"change", change},    {"advance", advance}, {"reset", reset},
    {"paint", paint},     {"frame", make_frame}, {"fetch", fetch},     {0},
};

GxMessage *gx_live_handler_answer(GxLiveHandler *handler, const GxExecutor *base,
                                  const GxMessage *question)
{
    int action = gx_find_row(actions, gx_json_string(question->body, "action", ""));
    guint64 index = gx_json_int(question->body, "slot", -1);
    g_assert(action >= 0 && index < GX_MAX_LIVE_POINTS);

    g_autoptr(GError) error = NULL;
    Exchange exchange = {base, &handler->points[index], question, gx_message_new("answer")};
    if (!actions[action].serve(&exchange, &error)) {
        gx_json_set_string(exchange.answer->body, "error", error->message);
        json_object_set_boolean_member(exchange.answer->body, "backend_lost",
                                       gx_backend_is_lost(error));
    }
    (void)fflush(stdout);
    return exchange.answer;
}
