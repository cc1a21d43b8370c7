#include "runner/doctor/smoke-test.h"

#include "common/util/error.h"
#include "runner/build/point-source.h"
#include "runner/machine/local-machine.h"
#include "runner/run/attempt.h"
#include "runner/workers/worker-messages.h"

const GxSmokeTest gx_smoke_test_kernel = {"vector-add", "naive"};

static GxJob *new_job(const GxSmokeTest *test, const char *device)
{
    GxJob *job = gx_job_new();
    gx_job_set(job, "operation", test->operation);
    gx_job_set(job, "variant", test->variant);
    gx_job_set(job, "type", test->type);
    gx_job_set(job, "device", g_str_equal(device, GX_CPU_ID) ? NULL : device);
    gx_job_set(job, "size", "64");
    gx_job_set(job, "budget", "0.01");
    gx_job_set(job, "timeout", "30");
    return job;
}

char *gx_smoke_test_run(const GxSmokeTest *test, const char *device, GxWorkerPool *pool,
                        GCancellable *cancellable, GError **error)
{
    g_autoptr(GxJob) job = new_job(test, device);
    g_autoptr(GxPlan) plan = gx_plan_new(job, gx_local_machine());
    if (gx_plan_refusal(plan))
        return gx_refuse_null(error, "%s", gx_plan_refusal(plan)->text);

    g_autoptr(GxMessage) job_message = gx_worker_message_for_job(job, &plan->settings);
    GxRun run = {.job = job,
                 .plan = plan,
                 .job_message = job_message,
                 .pool = pool,
                 .cancellable = cancellable};
    g_auto(GxAttempt) attempt = {0};
    gx_run_attempt(&run, GX_UNREPORTED, gx_plan_point(plan, 0), 0, &attempt);
    gx_worker_pool_end_job(pool);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;

    const GxResult *result = attempt.result;
    if (gx_result_is_right(result))
        return g_strdup(result->library ? result->library : "");
    return gx_fail_null(
        error, result->status == GX_STATUS_SKIPPED ? GX_ERROR_UNAVAILABLE : GX_ERROR_FAILED, "%s",
        result->message);
}

gboolean gx_smoke_test_compile(const GxCompiler *compiler, GCancellable *cancellable,
                               GError **error)
{
    const GxOperation *operation = gx_operation_find(gx_smoke_test_kernel.operation, NULL);
    GxPoint point = {operation, gx_operation_variant(operation, gx_smoke_test_kernel.variant),
                     .type = GX_TYPE_F32};
    g_autoptr(GxSource) source = gx_point_source_new(&point, NULL);
    g_autoptr(GxCompileResult) product = compiler->compile(compiler, source, cancellable, error);
    return product != NULL;
}
