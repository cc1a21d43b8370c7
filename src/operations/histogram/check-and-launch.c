/* The implementation of `histogram`: the check of its output and its launches. */
#include "engine/operation/operation-impl.h"

#define BINS 256

static void check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    const guint8 *a = call->arrays[0];
    const gint32 *out = call->arrays[1];
    guint64 n = call->point->size.n[0], counts[BINS] = {0};
#pragma omp parallel for reduction(+ : counts) if (n > 1 << 16)
    for (guint64 i = 0; i < n; i++)
        counts[a[i]]++;
    for (guint64 bin = first; bin < end; bin++)
        gx_error_stats_add(stats, bin, out[bin], (double)counts[bin], 0);
}

static void write_commands(GxCommandList *list, const GxInvocation *call)
{
    gx_command_list_clear(list, call->arrays[1], BINS * sizeof(gint32));
    gx_command_list_launch(list, NULL);
}

const GxOperationImpl gx_histogram_impl = {
    .check = check,
    .rounding = N_("Counts are whole numbers, and never rounded."),
    .write_commands = write_commands,
};
