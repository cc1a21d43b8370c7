#include "engine/counter/busy-corner.h"

#include <math.h>

/* An end is found to within this share. */
#define PRECISION 0.02
/* An access to global memory counts as this many instructions. */
#define ACCESS_WORK 32.0F

gboolean gx_busy_corner_probe(GxThreadLogs *logs, const GxCountedCode *code,
                              const GxShape *position, guint threads, double *work, GError **error)
{
    double warps[GX_MAX_THREADS / GX_WARP] = {0}, count = ceil((double)threads / GX_WARP);
    if (!gx_thread_logs_run(logs, position, -1, error))
        return FALSE;
    for (guint i = 0; i < threads; i++) {
        double weight = 1, sum = 0;
        for (const guint64 *event = gx_thread_logs_events(logs, i); *event != GX_END_EVENT;
             event++) {
            const GxSite *site = GX_SITE_AT(code, code->site_of_rank[gx_event_rank(*event)]);
            weight = site->kind == GX_SITE_BLOCK ? gx_event_weight(*event) : weight;
            gboolean is_global = site->kind != GX_SITE_BLOCK &&
                                 gx_location_space(gx_event_location(*event)) < GX_SPACE_LOCAL;
            sum += weight * (site->size + (is_global ? ACCESS_WORK : 0));
        }
        warps[i / GX_WARP] = fmax(warps[i / GX_WARP], sum);
    }
    *work = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(warps); i++)
        *work += warps[i] / count;
    return TRUE;
}

gboolean gx_busy_corner_find(GxThreadLogs *logs, const GxCountedCode *code, guint threads,
                             double idle_work, GxShape *grid, GError **error)
{
    for (int axis = 0; axis < 3; axis++) {
        /* So many blocks are known to be busy, and no more than `most` are. */
        guint64 least = 1, *most = &grid->n[axis];
        while ((double)(*most - least) > PRECISION * (double)least) {
            GxShape position = {.rank = 3};
            double work = 0;
            position.n[axis] =
                CLAMP((guint64)sqrt((double)least * (double)*most), least, *most - 1);
            if (!gx_busy_corner_probe(logs, code, &position, threads, &work, error))
                return FALSE;
            if (work > idle_work)
                least = position.n[axis] + 1;
            else
                *most = position.n[axis];
        }
    }
    return TRUE;
}
