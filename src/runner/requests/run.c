/* Serves a `run` request: goes through the plan, and runs each point unless it is bound to fail or
 * would take too long. `costs_ms` is as in time-budget.h. */
#include "common/device/device-text.h"
#include "common/user-code/user-code.h"
#include "runner/machine/local-machine.h"
#include "runner/requests/request-types.h"
#include "runner/run/run-estimates.h"
#include "runner/run/time-budget.h"
#include "runner/run/user-kernel-verdict.h"

#include <glib/gi18n.h>

/* A trial on a GPU that takes this long is large enough to predict from. */
#define RELIABLE_TRIAL_MS 10
/* A user's kernel runs at a small size whatever the budget, unless it would take this long. */
#define SMALL_POINT_MS 5000

/* Returns a "skipped" result if the point, or its reference, failed at a smaller size; or NULL. */
static GxResult *skip_if_failed_before(const GxRun *run, const GxPoint *point)
{
    const GxJob *job = run->request->job;
    GxPoint reference =
        gx_reference_output_is_needed(job, point) ? gx_reference_output_point(job, *point) : *point;
    GX_FOR_ALL (GxPoint, failed, run->failed_points) {
        if ((!gx_point_same_series(failed, point) && !gx_point_same_series(failed, &reference)) ||
            gx_point_work(failed) >= gx_point_work(point))
            continue;
        GxResult *result = gx_result_new(point);
        gx_result_set_status(
            result, GX_STATUS_SKIPPED,
            g_strdup_printf(_("It failed at size %s already."), gx_point_size_text(failed).text));
        return result;
    }
    return NULL;
}

/* Returns the point's time, scaled up from a small trial, or 0 if there can be no trial: input
 * files and fetched rows fit only the size that was asked for. A small trial leaves most of a GPU
 * idle and so overestimates. Larger trials then follow, until the prediction fits `limit_ms` or is
 * reliable. */
static double predict_from_trial(GxRun *run, const double *costs_ms, guint index, double limit_ms)
{
    const GxRequest *request = run->request;
    const GxPoint *point = gx_plan_point(request->plan, index);
    const GxDevice *device = gx_local_device(point->device);
    if (g_hash_table_size(request->job->arrays) > 0 ||
        point->operation->origin == GX_ORIGIN_STANDALONE ||
        gx_json_length(request->message->body, "fetch") > 0)
        return 0;

    GxPoint trial;
    for (guint i = 0; gx_budget_trial(request->plan, costs_ms, index, device, i, &trial); i++) {
        g_auto(GxAttempt) attempt = {0};
        gx_attempt_run(&attempt, run, &trial);
        double predicted_ms = attempt.cost_ms * gx_point_work(point) / gx_point_work(&trial);
        if (point->processor != GX_PROCESSOR_GPU || predicted_ms <= limit_ms ||
            attempt.cost_ms >= RELIABLE_TRIAL_MS)
            return predicted_ms;
    }
    return 0;
}

/* Returns a "skipped" result if the point is predicted to exceed the budget; or NULL. */
static GxResult *skip_if_too_long(GxRun *run, const GxRunEstimates *estimates, double *costs_ms,
                                  guint index)
{
    const GxPlan *plan = run->request->plan;
    const GxPoint *point = gx_plan_point(plan, index);
    const GxDevice *device = gx_local_device(point->device);
    double budget_ms = gx_run_estimates_budget_ms(estimates, index);
    double watchdog_ms = gx_budget_watchdog_ms(point, device);
    double predicted_ms = gx_budget_predict_ms(plan, costs_ms, index);
    double counted_ms = predicted_ms == 0 ? gx_run_estimates_too_long_ms(estimates, index) : 0;
    predicted_ms += counted_ms;
    if (gx_job_runs_user_kernel(run->request->job, point) && gx_point_is_small(point) &&
        predicted_ms <= MIN(SMALL_POINT_MS, watchdog_ms))
        return NULL;
    if (predicted_ms <= budget_ms && counted_ms == 0) {
        double limit_ms = gx_budget_limit_ms(plan, costs_ms, index, device);
        predicted_ms = predict_from_trial(run, costs_ms, index, limit_ms);
        if (predicted_ms <= limit_ms)
            return NULL;
    }

    GxResult *result = gx_result_new(point);
    costs_ms[index] = predicted_ms;
    gx_result_skip_over_budget(result, predicted_ms, budget_ms);
    if (predicted_ms > watchdog_ms)
        gx_result_extend_message(result, gx_device_text_watchdog_warning());
    return result;
}

static void run_point(GxRun *run, GxRunEstimates *estimates, double *costs_ms, guint index)
{
    g_auto(GxAttempt) attempt = {.is_reported = TRUE, .index = index};
    g_autoptr(GxMessage) started = gx_message_new("started");
    gx_attempt_report(&attempt, run, started);

    const GxPoint *point = gx_plan_point(run->request->plan, index);
    attempt.result = gx_run_estimates_skip(estimates, index);
    if (!attempt.result)
        attempt.result = skip_if_failed_before(run, point);
    if (!attempt.result && !run->request->job->force)
        attempt.result = skip_if_too_long(run, estimates, costs_ms, index);
    if (!attempt.result) {
        if (gx_job_runs_user_kernel(run->request->job, point)) {
            gx_run_user_kernel(&attempt, run, point);
        } else {
            gx_attempt_run(&attempt, run, point);
            gx_attempt_finish(&attempt, run);
        }
        costs_ms[index] = attempt.cost_ms;
    }
    if (!attempt.result)
        return;

    gx_run_estimates_add_result(estimates, run, &attempt);
    g_autoptr(GxMessage) message = gx_message_new("result");
    json_object_set_object_member(message->body, "result", gx_result_to_json(attempt.result));
    gx_attempt_report(&attempt, run, message);
}

static gboolean is_wanted(JsonObject *body, guint index)
{
    guint count = gx_json_length(body, "only");
    for (guint i = 0; i < count; i++)
        if (gx_json_int_at(body, "only", i, -1) == index)
            return TRUE;
    return count == 0;
}

gboolean gx_serve_run(GxRequest *request, GError **error)
{
    JsonObject *body = request->message->body;
    if (!gx_request_read_job(request, error))
        return FALSE;
    if (gx_json_length(body, "fetch") > 0)
        json_object_set_member(request->job_message->body, "fetch",
                               json_object_dup_member(body, "fetch"));

    guint count = request->plan->points->len;
    g_autofree double *costs_ms = g_new0(double, count);
    g_autoptr(GArray) failed_points = g_array_new(FALSE, FALSE, sizeof(GxPoint));
    GxRun run = {.request = request, .failed_points = failed_points};
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < count; i++)
        if (is_wanted(body, i))
            g_array_append_val(indices, i);

    g_autoptr(GxRunEstimates) estimates = gx_run_estimates_new(request);
    for (guint i = 0; i < indices->len; i++) {
        gx_run_estimates_before_point(estimates, indices, i);
        if (g_cancellable_is_cancelled(request->cancellable))
            break;
        run_point(&run, estimates, costs_ms, g_array_index(indices, guint, i));
    }
    gx_run_estimates_finish(estimates);
    gx_reference_output_clear(&run.reference);
    return !g_cancellable_set_error_if_cancelled(request->cancellable, error);
}
