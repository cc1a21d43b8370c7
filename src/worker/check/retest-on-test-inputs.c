#include "worker/check/retest-on-test-inputs.h"

#include "common/job/launch-config.h"
#include "worker/check/verdict.h"
#include "worker/execute/crash-handler.h"

#include <glib/gi18n.h>

static gboolean run_round(GxExecutor *executor, const GxInvocation *first_call, guint round,
                          GxResult *result, GError **error)
{
    const GxPoint *point = executor->point;
    const GxOperationImpl *impl = gx_operation_impl(point->operation);
    guint output = gx_operation_output(point->operation);
    GxInvocation on_host = gx_arrays_on_host(executor->arrays, point), call;
    for (guint i = 0; i < output; i++)
        if (on_host.arrays[i])
            impl->test.fill(point, round, i, on_host.arrays[i]);
    if (!gx_arrays_prepare(executor->arrays, point, &call, error))
        return FALSE;

    call.device = first_call->device;
    if (!gx_loaded_variant_bind(executor->loaded, &call, error) ||
        !gx_executor_run_untimed(executor, error) ||
        !gx_arrays_download(executor->arrays, point, error))
        return FALSE;

    GxErrorStats stats = {0};
    GxShape shape = gx_point_array_shape(point, output);
    on_host.is_user_code = first_call->is_user_code;
    on_host.has_test_inputs = TRUE;
    impl->check(&on_host, 0, (guint64)gx_shape_volume(&shape), &stats);
    gx_verdict_on_test_inputs(result, &on_host, executor->arrays, &stats);
    return TRUE;
}

gboolean gx_retest(const GxExecutor *original, const GxInvocation *call, const GxErrorStats *stats,
                   GxResult *result, GError **error)
{
    GxPoint point = result->point;
    const GxTestInputs *test = &gx_operation_impl(point.operation)->test;
    guint rounds = test->plan ? test->plan(&point, stats) : 0;
    GxExecutor executor = *original;
    executor.point = &point;

    gboolean is_resized = rounds > 0 && !gx_shape_equal(&point.size, &result->point.size);
    if (is_resized) {
        if (point.block.rank > 0 && point.automatic_grid)
            g_free(gx_launch_choose(&point, &result->point.block, &(GxShape){0}, call->device));
        if (!gx_executor_allocate(&executor, &point, error))
            return FALSE;
    }

    gboolean ran = TRUE;
    gx_crash_handler_watch(point.variant->is_user_code ? executor.arrays : NULL);
    for (guint round = 0; ran && round < rounds && gx_result_is_right(result); round++)
        ran = run_round(&executor, call, round, result, error);
    gx_crash_handler_watch(NULL);
    gx_loaded_variant_unbind(executor.loaded);
    if (is_resized)
        gx_arrays_free(executor.arrays);
    if (!ran)
        g_prefix_error(error, "%s ", _("It ran on this run’s inputs, but failed on test inputs."));
    return ran;
}
