/* The implementation of `scan`: the check of its output, its test inputs and its launches. */
#include "engine/operation/sum-reference.h"
#include "engine/operation/test-inputs.h"
#include "operations/scan/cpu-piece-sizes.h"

/* The depth of additions within a tile of the tuned kernel: over a Pack, a warp, the warp's rows,
 * the warps, and the sums that join those. */
#define TUNED_TILE_DEPTH (3 + 5 + 8 + 5 + 4)

/* Returns how many elements one block scans. */
static guint64 tile_of(const GxPoint *point)
{
    return point->block.n[0] * gx_point_per_thread(point);
}

static guint passes_for(guint64 n)
{
    return g_bit_storage(n - 1);
}

/* The passes alternate between the scratch memory and the output, so that the last one writes the
 * output. */
static void write_passes(GxCommandList *list, const GxInvocation *call)
{
    guint64 n = call->point->size.n[0], distance = 1;
    const void *from = call->arrays[0];
    for (guint left = passes_for(n); left-- > 0; distance *= 2) {
        const void *to = left % 2 ? call->scratch : call->arrays[1];
        gx_command_list_launch(list,
                               &(GxKernelCall){
                                   left > 0 ? "scan_pass" : "scan",
                                   .arguments = {{from}, {to}, {.size = n}, {.size = distance}},
                               });
        from = to;
    }
}

/* Scans each tile, then the tiles' totals in place in the same way, and adds those back. */
static void write_tiles(GxCommandList *list, const GxPoint *point, const void *from, const void *to,
                        guint64 n, const char *totals)
{
    guint64 tiles = (n - 1) / tile_of(point) + 1;
    gx_command_list_launch(
        list,
        &(GxKernelCall){.grid = {1, {tiles}}, .arguments = {{from}, {to}, {.size = n}, {totals}}});
    if (tiles == 1)
        return;
    write_tiles(list, point, totals, totals, tiles, totals + tiles * gx_types[point->type].size);
    gx_command_list_launch(list, &(GxKernelCall){"add_offsets", .grid = {1, {tiles - 1}},
                                                 .arguments = {{to}, {.size = n}, {totals}}});
}

/* The scratch memory holds the ticket counter, of 8 bytes, and then each tile's status, which is
 * twice the size of a value. */
static void write_single_pass(GxCommandList *list, const GxInvocation *call)
{
    const GxPoint *point = call->point;
    GxKernelCall whole = gx_command_list_default_call(list);
    whole.arguments[3].array = call->scratch;
    whole.arguments[4].array = (char *)call->scratch + sizeof(guint64);
    gx_command_list_clear(list, call->scratch,
                          sizeof(guint64) + point->grid.n[0] * 2 * gx_types[point->type].size);
    gx_command_list_launch(list, &whole);
}

static void write_commands(GxCommandList *list, const GxInvocation *call)
{
    const GxPoint *point = call->point;
    /* A user's file may have a single kernel for the whole scan. */
    if (!point->variant->entries)
        gx_command_list_launch(list, NULL);
    else if (gx_point_runs_like(point, "naive"))
        write_passes(list, call);
    else if (gx_point_runs_like(point, "tuned"))
        write_single_pass(list, call);
    else
        write_tiles(list, point, call->arrays[0], call->arrays[1], point->size.n[0], call->scratch);
}

/* Returns the order in which the variant adds the first `n` sums. `tile` matters only for a
 * kernel. */
static GxSumOrder order_of(const GxInvocation *call, guint64 tile, guint64 n)
{
    const GxPoint *point = call->point;
    if (call->is_user_code)
        return gx_sum_any_order(n);
    if (gx_point_runs_like(point, "cpu"))
        return (GxSumOrder){.links = (double)n - 1};
    if (gx_point_runs_like(point, "cpu-parallel"))
        return (GxSumOrder){GX_SCAN_PIECE + 2, ceil((double)n / GX_SCAN_PIECE)};
    if (gx_point_runs_like(point, "naive"))
        return (GxSumOrder){passes_for(n)};
    if (gx_point_runs_like(point, "tuned"))
        return (GxSumOrder){TUNED_TILE_DEPTH, ceil((double)n / (double)tile)};

    /* At each level: at worst a tree up and a tree down, and then the offset. */
    double depth = 0;
    for (; n > 1; n = (n - 1) / tile + 1)
        depth += 2 * passes_for(tile) + 1;
    return (GxSumOrder){depth};
}

static void check_integers(const guint32 *a, const gint32 *out, guint64 n, GxErrorStats *stats)
{
    guint32 sum = 0;
    for (guint64 i = 0; i < n; i++) {
        sum += a[i];
        gx_error_stats_add(stats, i, out[i], (gint32)sum, 0);
    }
}

static void check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    const GxPoint *point = call->point;
    guint64 n = point->size.n[0], parts = gx_sum_parts(n), tile = tile_of(point);
    if (point->type == GX_TYPE_I32) {
        check_integers(call->arrays[0], call->arrays[1], n, stats);
        return;
    }

    g_autofree GxSum *before = gx_sum_by_parts(point->type, call->arrays[0], n);
    GxErrorStats all = {0};
#pragma omp parallel for reduction(gx_merge : all) if (parts > 1)
    for (guint64 part = 0; part < parts; part++) {
        guint64 stop = MIN((part + 1) * GX_SUM_PART, n);
        gx_sum_check_running(&all, point->type, call->arrays[0], call->arrays[1],
                             part * GX_SUM_PART, stop, before[part],
                             gx_sum_rule(point->type, order_of(call, tile, stop), stop));
    }
    gx_error_stats_merge(stats, &all);
}

static char *explain(const GxInvocation *call, const GxErrorStats *stats)
{
    const GxPoint *point = call->point;
    guint64 n = point->size.n[0];
    if (!gx_point_runs_like(point, "cpu") || stats->largest_difference == 0)
        return NULL;
    double last = gx_type_load(point->type, call->arrays[1], n - 1);
    if (n < 2 || last != gx_type_load(point->type, call->arrays[1], n - 2))
        return NULL;
    g_autofree GxSum *sums = gx_sum_by_parts(point->type, call->arrays[0], n);
    return gx_sum_explain_stall(point->type, last, &sums[gx_sum_parts(n)]);
}

const GxOperationImpl gx_scan_impl = {
    .check = check,
    .rounding = N_("Every addition rounds. That shows when the terms nearly cancel, or when a "
                   "running sum grows far larger than they are."),
    .explain = explain,
    .write_commands = write_commands,
    .test = {.plan = gx_test_plan_sum,
             .fill = gx_test_fill_sum,
             .describe = gx_test_describe_exact},
};
