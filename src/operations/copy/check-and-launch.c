/* The implementation of `copy`: the check of its output. */
#include "engine/operation/operation-impl.h"

static void check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    GxType type = call->point->type;
    guint64 stride = (guint64)gx_point_value(call->point, "stride")->number;
    guint64 offset = (guint64)gx_point_value(call->point, "offset")->number;
    GxErrorStats sum = {0};
#pragma omp parallel for reduction(gx_merge : sum) if (end - first > 1 << 14)
    for (guint64 i = first; i < end; i++)
        gx_error_stats_add(&sum, i, gx_type_load(type, call->arrays[1], i),
                           gx_type_load(type, call->arrays[0], offset + i * stride), 0);
    gx_error_stats_merge(stats, &sum);
}

const GxOperationImpl gx_copy_impl = {
    .check = check,
    .rounding = N_("Values are only moved, and never rounded."),
};
