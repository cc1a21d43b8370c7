#include "runner/run.h"

#include "core/result.h"
#include "runner/briefing.h"
#include "runner/forecast.h"
#include "runner/probe.h"

#define UNREPORTED G_MAXUINT

typedef struct {
    gint64 id;
    GxJob *job;
    GxPlan *plan;
    GxMessage *briefing; /* the job, as a worker gets it */
    double *costs_ms;
    GxPool *pool;
    GxChannel *client;
    GCancellable *cancellable;
} Run;

static void tell_client(const Run *run, guint index, GxMessage *message)
{
    json_object_set_int_member(message->body, "id", run->id);
    json_object_set_int_member(message->body, "index", index);
    if (!gx_channel_send(run->client, message, NULL, NULL))
        g_cancellable_cancel(run->cancellable);
}

/* Passes on what the worker says about the point, up to its result. */
static GxResult *follow_worker(Run *run, guint index, GxWorkerProcess *worker, double *cost_ms,
                               GError **error)
{
    for (;;) {
        g_autoptr(GxMessage) message = gx_worker_process_receive(worker, run->cancellable, error);
        if (!message)
            return NULL;
        if (!gx_message_is(message, "result")) {
            if (index != UNREPORTED)
                tell_client(run, index, message);
            continue;
        }
        if (gx_json_flag(message->body, "spent"))
            gx_worker_process_kill(worker);
        *cost_ms = gx_json_number(message->body, "cost_ms");
        return gx_result_from_json(gx_json_object(message->body, "result"), error);
    }
}

static GxResult *execute(Run *run, guint index, const GxPoint *point, double *cost_ms,
                         GError **error)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(GxMessage) request =
        gx_briefing_of_point("point", point, run->job, run->cancellable, error);
    if (!request)
        return NULL;
    double compile_ms = (double)(g_get_monotonic_time() - start) / 1000;

    GxWorkerProcess *worker =
        gx_pool_get(run->pool, point->device, run->briefing, run->cancellable, error);
    if (!worker || !gx_worker_process_send(worker, request, run->cancellable, error))
        return NULL;
    GxResult *result = follow_worker(run, index, worker, cost_ms, error);
    if (result && gx_message_blob(request))
        result->first_ms += compile_ms;
    return result;
}

/* Gives 0 when there is no trial to be had. Files and fetched rows fit only the size asked for. */
static double forecast_from_trial(Run *run, guint index)
{
    const GxPoint *point = gx_plan_point(run->plan, index);
    const GxDevice *device = gx_machine_device(gx_probe_machine(), point->device, NULL);
    GxPoint trial;
    double cost_ms = 0;
    if (g_hash_table_size(run->job->arrays) > 0 ||
        gx_json_length(run->briefing->body, "fetch") > 0 ||
        !gx_forecast_trial(run->plan, run->costs_ms, index, device, &trial))
        return 0;
    gx_result_free(execute(run, UNREPORTED, &trial, &cost_ms, NULL));
    return cost_ms * gx_point_work(point) / gx_point_work(&trial);
}

static GxResult *skip_if_too_long(Run *run, guint index)
{
    if (run->job->force)
        return NULL;
    double budget_ms = 1000 * run->plan->settings.budget_s;
    double forecast_ms = gx_forecast_ms(run->plan, run->costs_ms, index);
    if (forecast_ms <= budget_ms) {
        forecast_ms = forecast_from_trial(run, index);
        if (forecast_ms <= GX_FIRST_SIZE_BUDGETS * budget_ms)
            return NULL;
    }

    GxResult *result = gx_result_new(gx_plan_point(run->plan, index));
    run->costs_ms[index] = forecast_ms;
    gx_result_skip_for_length(result, forecast_ms, budget_ms);
    return result;
}

static void run_point(Run *run, guint index)
{
    g_autoptr(GxMessage) started = gx_message_new("started");
    tell_client(run, index, started);

    g_autoptr(GError) error = NULL;
    g_autoptr(GxResult) result = skip_if_too_long(run, index);
    if (!result)
        result =
            execute(run, index, gx_plan_point(run->plan, index), &run->costs_ms[index], &error);
    if (!result && g_cancellable_is_cancelled(run->cancellable))
        return;
    if (!result) {
        result = gx_result_new(gx_plan_point(run->plan, index));
        gx_result_set_error(result, error);
    }

    g_autoptr(GxMessage) message = gx_message_new("result");
    json_object_set_object_member(message->body, "result", gx_result_to_json(result));
    tell_client(run, index, message);
}

static GxMessage *write_briefing(const Run *run, const GxMessage *request)
{
    GxMessage *briefing = gx_briefing_of_job(run->job, &run->plan->settings);
    if (gx_json_length(request->body, "fetch") > 0)
        json_object_set_member(briefing->body, "fetch",
                               json_object_dup_member(request->body, "fetch"));
    return briefing;
}

static gboolean is_wanted(const GxMessage *request, guint index)
{
    guint count = gx_json_length(request->body, "only");
    for (guint i = 0; i < count; i++)
        if (gx_json_int_at(request->body, "only", i, -1) == index)
            return TRUE;
    return count == 0;
}

gboolean gx_run(GxMessage *request, GxPool *pool, GxChannel *client, GCancellable *cancellable,
                GError **error)
{
    g_autoptr(GxJob) job = NULL;
    g_autoptr(GxPlan) plan = gx_briefing_read_request(request, &job, error);
    if (!plan)
        return FALSE;

    g_autofree double *costs_ms = g_new0(double, plan->points->len);
    Run run = {
        gx_json_int(request->body, "id", 0), job, plan, NULL, costs_ms, pool, client, cancellable};
    run.briefing = write_briefing(&run, request);
    for (guint i = 0; i < plan->points->len && !g_cancellable_is_cancelled(cancellable); i++)
        if (is_wanted(request, i))
            run_point(&run, i);
    gx_message_free(run.briefing);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
