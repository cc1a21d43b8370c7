#include "runner/run/small-check.h"

#include "common/job/launch-config.h"
#include "runner/machine/local-machine.h"
#include "runner/run/user-kernel-verdict.h"

/* An axis keeps its remainder by this, so that a tile which divides it divides the small one too.
 */
#define KEPT_DIVISOR 256
/* In the units of gx_point_work(). */
#define ENOUGH_WORK 0x1p20

/* Returns FALSE if no axis can be any shorter. */
static gboolean halve_axes(GxShape *size)
{
    gboolean has_shrunk = FALSE;
    for (guint i = 0; i < size->rank; i++) {
        guint64 parts = size->n[i] / KEPT_DIVISOR;
        size->n[i] -= parts / 2 * KEPT_DIVISOR;
        has_shrunk |= parts >= 2;
    }
    return has_shrunk;
}

GxResult *gx_small_check_run(GxRun *run, const GxPoint *point)
{
    const GxJob *job = run->request->job;
    /* Input files, a given grid and given arguments fit only the size that was asked for. */
    if (!point->variant->like || !point->automatic_grid || g_hash_table_size(job->arrays) > 0 ||
        g_hash_table_size(job->args) > 0 ||
        gx_json_length(run->request->message->body, "fetch") > 0)
        return NULL;

    GxPoint small = *point;
    while (gx_point_work(&small) > ENOUGH_WORK && halve_axes(&small.size))
        continue;
    g_autofree char *problem =
        gx_launch_choose(&small, &point->block, &(GxShape){0}, gx_local_device(point->device));
    if (problem || !gx_point_is_small(&small) || gx_shape_equal(&small.size, &point->size))
        return NULL;

    g_auto(GxAttempt) attempt = {0};
    gx_run_user_kernel(&attempt, run, &small);
    return g_steal_pointer(&attempt.result);
}
