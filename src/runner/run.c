#include "runner/run.h"

#include "core/facts.h"
#include "core/own.h"
#include "runner/briefing.h"
#include "runner/forecast.h"
#include "runner/probe.h"
#include "runner/run-private.h"

#define TELLING_TRIAL_MS 10
/* A user's kernel runs at a small size whatever the budget, unless it would take this long. */
#define SMALL_POINT_MS 5000

void gx_run_tell_client(const GxRun *run, guint index, GxMessage *message)
{
    json_object_set_int_member(message->body, "index", index);
    if (!gx_channel_reply(run->client, run->id, message, NULL))
        g_cancellable_cancel(run->cancellable);
}

void gx_attempt_clear(GxAttempt *attempt)
{
    g_clear_pointer(&attempt->result, gx_result_free);
    g_clear_error(&attempt->error);
    g_clear_pointer(&attempt->remark, g_free);
}

/* Passes on what the worker says about the point, up to its result. */
static void follow_worker(GxRun *run, guint index, GxWorkerProcess *worker, GxAttempt *attempt)
{
    for (;;) {
        g_autoptr(GxMessage) message =
            gx_worker_process_receive(worker, run->cancellable, &attempt->error);
        if (!message)
            return;
        if (!gx_message_is(message, "result")) {
            if (index != GX_UNREPORTED)
                gx_run_tell_client(run, index, message);
            continue;
        }
        if (gx_json_flag(message->body, "spent"))
            gx_worker_process_kill(worker);
        attempt->met_watchdog = gx_json_flag(message->body, "watchdog");
        attempt->cost_ms = gx_json_number(message->body, "cost_ms");
        attempt->remark = g_strdup(gx_json_string(message->body, "remark", NULL));
        attempt->result =
            gx_result_from_json(gx_json_object(message->body, "result"), run->job, &attempt->error);
        return;
    }
}

void gx_run_attempt(GxRun *run, guint index, const GxPoint *point, double timeout_s,
                    GxAttempt *attempt)
{
    GError **error = &attempt->error;
    g_autoptr(GxMessage) request =
        gx_briefing_of_point("point", point, run->job, run->cancellable, error);
    attempt->result = request ? gx_run_consult_witness(run, point, request) : NULL;

    GxWorkerProcess *worker =
        request && !attempt->result
            ? gx_pool_get(run->pool, point->device, run->briefing, run->cancellable, error)
            : NULL;
    if (worker) {
        gx_json_set_number(request->body, "timeout_s", timeout_s);
        gx_worker_process_prepare(worker, point);
        if (gx_worker_process_send(worker, request, run->cancellable, error))
            follow_worker(run, index, worker, attempt);
    }
    if (g_cancellable_is_cancelled(run->cancellable) && (!worker || !attempt->result)) {
        g_clear_pointer(&attempt->result, gx_result_free);
        return;
    }
    if (!attempt->result) {
        attempt->result = gx_result_new(point);
        gx_result_set_error(attempt->result, *error);
    }
    if (worker)
        gx_worker_process_annotate(worker, attempt->result);
}

/* Gives 0 when there is no trial to be had. Files and fetched rows fit only the size asked for. A
 * small trial leaves most of a GPU idle and foretells too much, so there ever larger ones follow
 * until the point seems short enough, or a trial is long enough to go by. */
static double forecast_from_trial(GxRun *run, guint index, const GxDevice *device, double limit_ms)
{
    const GxPoint *point = gx_plan_point(run->plan, index);
    if (g_hash_table_size(run->job->arrays) > 0 || (point->operation->is_own && run->job->file) ||
        gx_json_length(run->briefing->body, "fetch") > 0)
        return 0;

    GxPoint trial;
    for (guint round = 0; gx_forecast_trial(run->plan, run->costs_ms, index, device, round, &trial);
         round++) {
        g_auto(GxAttempt) attempt = {0};
        gx_run_attempt(run, GX_UNREPORTED, &trial, 0, &attempt);
        double forecast_ms = attempt.cost_ms * gx_point_work(point) / gx_point_work(&trial);
        if (point->processor != GX_PROCESSOR_GPU || forecast_ms <= limit_ms ||
            attempt.cost_ms >= TELLING_TRIAL_MS)
            return forecast_ms;
    }
    return 0;
}

static GxResult *skip_if_too_long(GxRun *run, guint index)
{
    if (run->job->force)
        return NULL;
    const GxPoint *point = gx_plan_point(run->plan, index);
    const GxDevice *device = gx_machine_device(gx_probe_machine(), point->device, NULL);
    double budget_ms = 1000 * run->plan->settings.budget_s;
    double watchdog_ms = gx_forecast_watchdog_ms(point, device);
    double forecast_ms = gx_forecast_ms(run->plan, run->costs_ms, index);
    if (gx_own_is_users_kernel(run->job, point) && gx_point_is_small(point) &&
        forecast_ms <= MIN(SMALL_POINT_MS, watchdog_ms))
        return NULL;
    if (forecast_ms <= budget_ms) {
        double limit_ms = gx_forecast_limit_ms(run->plan, run->costs_ms, index, device);
        forecast_ms = forecast_from_trial(run, index, device, limit_ms);
        if (forecast_ms <= limit_ms)
            return NULL;
    }

    GxResult *result = gx_result_new(point);
    run->costs_ms[index] = forecast_ms;
    gx_result_skip_for_length(result, forecast_ms, budget_ms);
    if (forecast_ms > watchdog_ms)
        gx_result_extend_message(result, gx_facts_watchdog_warning());
    return result;
}

static void run_point(GxRun *run, guint index)
{
    g_autoptr(GxMessage) started = gx_message_new("started");
    gx_run_tell_client(run, index, started);

    const GxPoint *point = gx_plan_point(run->plan, index);
    g_auto(GxAttempt) attempt = {gx_run_skip_if_hopeless(run, point)};
    if (!attempt.result)
        attempt.result = skip_if_too_long(run, index);
    if (!attempt.result) {
        if (gx_own_is_users_kernel(run->job, point)) {
            gx_run_judge(run, index, &attempt);
        } else {
            gx_run_attempt(run, index, point, 0, &attempt);
            gx_run_conclude(run, &attempt);
        }
        run->costs_ms[index] = attempt.cost_ms;
    }
    if (!attempt.result)
        return;

    g_autoptr(GxMessage) message = gx_message_new("result");
    json_object_set_object_member(message->body, "result", gx_result_to_json(attempt.result));
    gx_run_tell_client(run, index, message);
}

static GxMessage *write_briefing(const GxRun *run, const GxMessage *request)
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
    g_autoptr(GxPlan) plan = gx_briefing_read_request(request, &job, cancellable, error);
    if (!plan)
        return FALSE;

    g_autofree double *costs_ms = g_new0(double, plan->points->len);
    GxRun run = {gx_message_id(request), job, plan, NULL, costs_ms, pool, client, cancellable};
    run.hopeless = g_array_new(FALSE, FALSE, sizeof(GxPoint));
    run.briefing = write_briefing(&run, request);
    for (guint i = 0; i < plan->points->len && !g_cancellable_is_cancelled(cancellable); i++)
        if (is_wanted(request, i))
            run_point(&run, i);
    gx_message_free(run.briefing);
    g_array_unref(run.hopeless);
    gx_run_dismiss_witness(&run);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
