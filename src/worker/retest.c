#include "worker/retest.h"

#include "core/launch.h"
#include "worker/autopsy.h"
#include "worker/verdict.h"

#include <glib/gi18n.h>

static gboolean run_round(GxStopwatch *watch, const GxCall *first_call, guint round,
                          GxResult *result, GError **error)
{
    const GxPoint *point = watch->point;
    const GxHostOperation *host = gx_host_operation(point->operation);
    guint output = gx_operation_output(point->operation);
    GxCall on_host = gx_arrays_on_host(watch->arrays, point), call;
    for (guint i = 0; i < output; i++)
        if (on_host.arrays[i])
            host->test.fill(point, round, i, on_host.arrays[i]);
    if (!gx_arrays_prepare(watch->arrays, point, &call, error))
        return FALSE;

    double ms = 0;
    call.device = first_call->device;
    if (!gx_task_bind(watch->task, &call, error) || !gx_stopwatch_apply(watch, &ms, error) ||
        !gx_arrays_collect(watch->arrays, point, error))
        return FALSE;

    GxTally tally = {0};
    GxShape shape = gx_point_array_shape(point, output);
    on_host.is_users_code = first_call->is_users_code;
    on_host.has_test_inputs = TRUE;
    host->check(&on_host, 0, (guint64)gx_shape_volume(&shape), &tally);
    gx_verdict_on_test_inputs(result, &on_host, watch->arrays, &tally);
    return TRUE;
}

gboolean gx_retest(const GxStopwatch *stopwatch, const GxJob *job, const GxCall *call,
                   const GxTally *tally, GxResult *result, GError **error)
{
    GxPoint point = result->point;
    const GxHostTest *test = &gx_host_operation(point.operation)->test;
    guint rounds = test->plan ? test->plan(&point, tally) : 0;
    GxStopwatch watch = *stopwatch;
    watch.point = &point;

    gboolean is_resized = rounds > 0 && !gx_shape_equal(&point.size, &result->point.size);
    if (is_resized) {
        if (point.block.rank > 0 && point.automatic_grid)
            g_free(gx_launch_choose(&point, &result->point.block, &(GxShape){0}, call->device));
        watch.arrays = gx_arrays_new(watch.backend, &point, job, watch.settings.seed, error);
        if (!watch.arrays)
            return FALSE;
    }

    gboolean ran = TRUE;
    gx_autopsy_expect(point.variant->is_own ? watch.arrays : NULL);
    for (guint round = 0; ran && round < rounds && gx_result_is_right(result); round++)
        ran = run_round(&watch, call, round, result, error);
    gx_autopsy_expect(NULL);
    gx_task_unbind(watch.task);
    if (is_resized)
        gx_arrays_free(watch.arrays);
    if (!ran)
        g_prefix_error(error, "%s ", _("It ran on this run’s inputs, but failed on test inputs."));
    return ran;
}
