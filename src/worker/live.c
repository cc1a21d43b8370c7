/* The runner has validated every question, so any failure here comes from the point itself. */
#include "worker/live.h"

#include "core/error.h"
#include "core/live.h"
#include "core/names.h"
#include "worker/look.h"
#include "worker/stage.h"

#include <math.h>
#include <stdio.h>

struct GxStages {
    GxBackend *backend;
    GxJob *job;
    GxSettings settings;
    GxStage *held[GX_LIVE_MAX_POINTS];
};

typedef struct {
    GxStages *stages;
    GxStage **stage;
    const GxMessage *question;
    GxMessage *answer;
} Exchange;

GxStages *gx_stages_new(GxBackend *backend, GxJob *job, const GxSettings *settings)
{
    return g_memdup2(&(GxStages){backend, gx_job_ref(job), *settings}, sizeof(GxStages));
}

void gx_stages_free(GxStages *stages)
{
    for (guint i = 0; i < GX_LIVE_MAX_POINTS; i++)
        g_clear_pointer(&stages->held[i], gx_stage_free);
    gx_job_unref(stages->job);
    g_free(stages);
}

static gboolean open_stage(const Exchange *exchange, GError **error)
{
    const GxStages *stages = exchange->stages;
    JsonObject *body = exchange->question->body;
    GxPoint point;
    if (!gx_point_read(&point, gx_json_object(body, "point"), stages->job, error))
        return FALSE;
    *exchange->stage = gx_stage_new(
        stages->backend, &point, gx_device_from_json(gx_json_object(body, "device")),
        gx_code_read(body, exchange->question->blobs), stages->job, &stages->settings, error);
    return *exchange->stage != NULL;
}

static gboolean change(const Exchange *exchange, GError **error)
{
    GxPoint point;
    if (!gx_point_read(&point, gx_json_object(exchange->question->body, "point"),
                       exchange->stages->job, error))
        return FALSE;
    gx_stage_change(*exchange->stage, &point);
    return TRUE;
}

static gboolean advance(const Exchange *exchange, GError **error)
{
    JsonObject *body = exchange->question->body;
    double ms = gx_json_number(body, "ms");
    GxStride limits = {gx_json_int(body, "steps", 1), isnan(ms) ? INFINITY : ms}, taken, timed;
    if (!gx_stage_advance(*exchange->stage, limits, &taken, &timed, error))
        return FALSE;
    json_object_set_int_member(exchange->answer->body, "steps", (gint64)taken.steps);
    gx_json_set_number(exchange->answer->body, "ms", taken.ms);
    json_object_set_int_member(exchange->answer->body, "timed_steps", (gint64)timed.steps);
    gx_json_set_number(exchange->answer->body, "timed_ms", timed.ms);
    return TRUE;
}

static gboolean reset(const Exchange *exchange, GError **error)
{
    return gx_stage_reset(*exchange->stage, error);
}

static gboolean paint(const Exchange *exchange, GError **error)
{
    GxBrush brush;
    return gx_brush_read(&brush, exchange->question->body, error) &&
           gx_stage_paint(*exchange->stage, &brush, error);
}

static gboolean look(const Exchange *exchange, GError **error)
{
    JsonObject *body = exchange->question->body;
    GxCall call;
    if (!gx_stage_read(*exchange->stage, &call, error))
        return FALSE;
    gx_look_at(&call, gx_json_object(body, "view"), gx_json_int(body, "bytes", 0),
               exchange->answer);
    return TRUE;
}

static gboolean fetch(const Exchange *exchange, GError **error)
{
    GxCall call;
    GxExcerpt excerpt;
    if (!gx_stage_read(*exchange->stage, &call, error) ||
        !gx_excerpt_read(&excerpt, call.point, exchange->question->body, error))
        return FALSE;
    GxArray array = {gx_point_array_type(call.point, excerpt.array), excerpt.count};
    gx_excerpt_write(&excerpt, call.point->operation, exchange->answer->body);
    gx_array_write(&array, exchange->answer->body);
    g_ptr_array_add(exchange->answer->blobs,
                    gx_excerpt_copy(&excerpt, call.point, call.arrays[excerpt.array]));
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*carry_out)(const Exchange *exchange, GError **error);
} actions[] = {
    {"open", open_stage}, {"change", change}, {"advance", advance}, {"reset", reset},
    {"paint", paint},     {"look", look},     {"fetch", fetch},     {0},
};

GxMessage *gx_stages_answer(GxStages *stages, const GxMessage *question)
{
    int action = gx_names_row(actions, gx_json_string(question->body, "action", ""));
    guint64 index = gx_json_int(question->body, "stage", -1);
    g_assert(action >= 0 && index < GX_LIVE_MAX_POINTS);

    g_autoptr(GError) error = NULL;
    Exchange exchange = {stages, &stages->held[index], question, gx_message_new("answer")};
    if (!actions[action].carry_out(&exchange, &error)) {
        gx_json_set_string(exchange.answer->body, "error", error->message);
        json_object_set_boolean_member(exchange.answer->body, "spent", gx_backend_is_spent(error));
    }
    (void)fflush(stdout);
    return exchange.answer;
}
