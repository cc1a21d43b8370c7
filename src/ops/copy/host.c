#include "ops/host.h"

#include <glib/gi18n.h>

static void check(const GxCall *call, guint64 first, guint64 end, GxTally *tally)
{
    GxType type = call->point->type;
    guint64 stride = (guint64)gx_point_value(call->point, "stride")->number;
    guint64 offset = (guint64)gx_point_value(call->point, "offset")->number;
    GxTally sum = {0};
#pragma omp parallel for reduction(gx_merge : sum) if (end - first > 1 << 14)
    for (guint64 i = first; i < end; i++)
        gx_tally_add(&sum, i, gx_type_load(type, call->arrays[1], i),
                     gx_type_load(type, call->arrays[0], offset + i * stride), 0);
    gx_tally_merge(tally, &sum);
}

const GxHostOperation gx_copy_host = {
    .check = check,
    .rounding = N_("Values are only moved, and never rounded."),
};
