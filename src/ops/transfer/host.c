#include "ops/host.h"

#include <glib/gi18n.h>

static void check(const GxCall *call, guint64 first, guint64 end, GxTally *tally)
{
    GxType type = call->point->type;
    GxTally sum = {0};
#pragma omp parallel for reduction(gx_merge : sum) if (end - first > 1 << 14)
    for (guint64 i = first; i < end; i++)
        gx_tally_add(&sum, i, gx_type_load(type, call->arrays[1], i),
                     gx_type_load(type, call->arrays[0], i), 0);
    gx_tally_merge(tally, &sum);
}

static void write_script(GxScript *script, const GxCall *call)
{
    gsize bytes = (gsize)gx_point_array_bytes(call->point, 0);
    if (call->point->variant->uploads)
        gx_script_copy(script, call->arrays[1], call->host_arrays[0], bytes, GX_COPY_UPLOAD);
    else
        gx_script_copy(script, call->host_arrays[1], call->arrays[0], bytes, GX_COPY_DOWNLOAD);
}

const GxHostOperation gx_transfer_host = {
    .check = check,
    .rounding = N_("A copy does not round."),
    .write_script = write_script,
};
