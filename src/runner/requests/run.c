#include "runner/requests/run.h"

#include "common/device/device-text.h"
#include "common/user-code/user-code.h"
#include "runner/machine/local-machine.h"
#include "runner/run/attempt.h"
#include "runner/run/time-estimate.h"
#include "runner/workers/worker-messages.h"

#define RELIABLE_TRIAL_MS 10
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
        if (gx_json_flag(message->body, "backend_lost"))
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
        gx_worker_message_for_point("point", point, run->job, run->cancellable, error);
    attempt->result = request ? gx_run_consult_witness(run, point, request) : NULL;

    GxWorkerProcess *worker = request && !attempt->result
                                  ? gx_worker_pool_get(run->pool, point->device, run->job_message,
                                                       run->cancellable, error)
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
static double estimate_from_trial(GxRun *run, guint index, const GxDevice *device, double limit_ms)
{
    const GxPoint *point = gx_plan_point(run->plan, index);
    if (g_hash_table_size(run->job->arrays) > 0 ||
        (point->operation->is_user_code && run->job->file) ||
        gx_json_length(run->job_message->body, "fetch") > 0)
        return 0;

    GxPoint trial;
    for (guint round = 0; gx_estimate_trial(run->plan, run->costs_ms, index, device, round, &trial);
         round++) {
        g_auto(GxAttempt) attempt = {0};
        gx_run_attempt(run, GX_UNREPORTED, &trial, 0, &attempt);
        double estimate_ms = attempt.cost_ms * gx_point_work(point) / gx_point_work(&trial);
        if (point->processor != GX_PROCESSOR_GPU || estimate_ms <= limit_ms ||
            attempt.cost_ms >= RELIABLE_TRIAL_MS)
            return estimate_ms;
    }
    return 0;
}

static GxResult *skip_if_too_long(GxRun *run, guint index)
{
    if (run->job->force)
        return NULL;
    const GxPoint *point = gx_plan_point(run->plan, index);
    const GxDevice *device = gx_machine_device(gx_local_machine(), point->device, NULL);
    double budget_ms = 1000 * run->plan->settings.budget_s;
    double watchdog_ms = gx_estimate_watchdog_ms(point, device);
    double estimate_ms = gx_estimate_ms(run->plan, run->costs_ms, index);
    if (gx_job_runs_user_kernel(run->job, point) && gx_point_is_small(point) &&
        estimate_ms <= MIN(SMALL_POINT_MS, watchdog_ms))
        return NULL;
    if (estimate_ms <= budget_ms) {
        double limit_ms = gx_estimate_limit_ms(run->plan, run->costs_ms, index, device);
        estimate_ms = estimate_from_trial(run, index, device, limit_ms);
        if (estimate_ms <= limit_ms)
            return NULL;
    }

    GxResult *result = gx_result_new(point);
    run->costs_ms[index] = estimate_ms;
    gx_result_skip_over_budget(result, estimate_ms, budget_ms);
    if (estimate_ms > watchdog_ms)
        gx_result_extend_message(result, gx_device_text_watchdog_warning());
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
        if (gx_job_runs_user_kernel(run->job, point)) {
            gx_run_user_kernel(run, index, &attempt);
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

static GxMessage *new_job_message(const GxRun *run, const GxMessage *request)
{
    GxMessage *job_message = gx_worker_message_for_job(run->job, &run->plan->settings);
    if (gx_json_length(request->body, "fetch") > 0)
        json_object_set_member(job_message->body, "fetch",
                               json_object_dup_member(request->body, "fetch"));
    return job_message;
}

static gboolean is_wanted(const GxMessage *request, guint index)
{
    guint count = gx_json_length(request->body, "only");
    for (guint i = 0; i < count; i++)
        if (gx_json_int_at(request->body, "only", i, -1) == index)
            return TRUE;
    return count == 0;
}

gboolean gx_run(GxMessage *request, GxWorkerPool *pool, GxChannel *client,
                GCancellable *cancellable, GError **error)
{
    g_autoptr(GxJob) job = NULL;
    g_autoptr(GxPlan) plan = gx_read_job_request(request, &job, cancellable, error);
    if (!plan)
        return FALSE;

    g_autofree double *costs_ms = g_new0(double, plan->points->len);
    GxRun run = {gx_message_id(request), job, plan, NULL, costs_ms, pool, client, cancellable};
    run.failed_points = g_array_new(FALSE, FALSE, sizeof(GxPoint));
    run.job_message = new_job_message(&run, request);
    for (guint i = 0; i < plan->points->len && !g_cancellable_is_cancelled(cancellable); i++)
        if (is_wanted(request, i))
            run_point(&run, i);
    gx_message_free(run.job_message);
    g_array_unref(run.failed_points);
    gx_run_dismiss_witness(&run);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}
