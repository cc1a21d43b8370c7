#include "ops/host.h"

#include <glib/gi18n.h>

#define BINS 256

static void check(const GxCall *call, guint64 first, guint64 end, GxTally *tally)
{
    const guint8 *a = call->arrays[0];
    const gint32 *out = call->arrays[1];
    guint64 n = call->point->size.n[0], counts[BINS] = {0};
#pragma omp parallel for reduction(+ : counts) if (n > 1 << 16)
    for (guint64 i = 0; i < n; i++)
        counts[a[i]]++;
    for (guint64 bin = first; bin < end; bin++)
        gx_tally_add(tally, bin, out[bin], (double)counts[bin], 0);
}

static void write_script(GxScript *script, const GxCall *call)
{
    GxKernelCall whole = gx_script_described_call(script);
    gx_script_clear(script, call->arrays[1], BINS * sizeof(gint32));
    gx_script_launch(script, &whole);
}

const GxHostOperation gx_histogram_host = {
    .check = check,
    .rounding = N_("Counts are whole numbers, and never rounded."),
    .write_script = write_script,
};
