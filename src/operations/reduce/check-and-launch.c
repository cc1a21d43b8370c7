/* The implementation of `reduce`: the check of its output, its test inputs and its launches. */
#include "engine/operation/sum-reference.h"
#include "engine/operation/test-inputs.h"
#include "engine/operation/vector-sum.h"

/* A sum by atomics is probably wrong if its relative error is above SUSPECT_SHARE, and is also
 * SUSPECT_FACTOR times that of the plain loop. */
#define SUSPECT_SHARE 1e-3
#define SUSPECT_FACTOR 10

static gboolean is_tree(const GxPoint *point)
{
    return point->variant->block_rule == GX_BLOCK_WARPS;
}

/* Returns how many partial sums one launch of a tree kernel makes of `count` values. A kernel with
 * a grid-stride loop uses the point's grid for the input, and a single block for the partial
 * sums. */
static guint64 sums_of(const GxPoint *point, guint64 count, gboolean is_first)
{
    guint64 tiles = (count - 1) / (point->block.n[0] * gx_point_per_thread(point)) + 1;
    if (point->variant->grid_rule == GX_GRID_PER_LAUNCH)
        return tiles;
    return is_first ? MIN(tiles, point->grid.n[0]) : 1;
}

static void write_launches(GxCommandList *list, const GxInvocation *call)
{
    const GxPoint *point = call->point;
    const void *from = call->arrays[0];
    char *spare = call->scratch;
    for (guint64 count = point->size.n[0]; from != call->arrays[1];) {
        gboolean is_first = from == call->arrays[0];
        guint64 sums = sums_of(point, count, is_first);
        const void *to = sums == 1 ? call->arrays[1] : spare;
        gx_command_list_launch(
            list, &(GxKernelCall){.grid = is_first ? point->grid : (GxShape){1, {sums}},
                                  .arguments = {{from}, {to}, {.size = count}}});
        spare += sums * gx_types[point->type].size;
        from = to;
        count = sums;
    }
}

static void write_commands(GxCommandList *list, const GxInvocation *call)
{
    if (is_tree(call->point)) {
        write_launches(list, call);
    } else {
        gx_command_list_clear(list, call->arrays[1], gx_types[call->point->type].size);
        gx_command_list_launch(list, NULL);
    }
}

/* A term's path into the sum, built up stage by stage. */
typedef struct {
    double span;       /* the most terms in a partial sum so far */
    double exact_span; /* a sum of at most this many terms cannot round */
    double depth;
} Path;

static void add_in_turn(Path *path, double values)
{
    path->span *= values;
    if (path->span > path->exact_span)
        path->depth += values - 1;
}

static void add_by_tree(Path *path, guint64 values)
{
    for (; values > 1; values = (values + 1) / 2)
        add_in_turn(path, 2);
}

static void follow_launches(Path *path, const GxPoint *point)
{
    guint64 threads = point->block.n[0], each = gx_point_per_thread(point),
            count = point->size.n[0];
    for (gboolean is_first = TRUE; count > 1; is_first = FALSE) {
        guint64 sums = sums_of(point, count, is_first);
        /* The tuned kernel sums its part of each tile, and then adds that to its total. */
        add_in_turn(path, (double)each);
        add_in_turn(path, ceil((double)count / (double)(sums * threads * each)));
        add_by_tree(path, MIN(threads, count));
        count = sums;
    }
}

static GxSumOrder order_of(const GxInvocation *call, const GxSum *sum)
{
    const GxPoint *point = call->point;
    double n = (double)point->size.n[0];
    Path path = {1, gx_sum_exact_limit(sum, &gx_types[point->type]) / sum->largest};
    if (call->is_user_code)
        return gx_sum_any_order(point->size.n[0]);
    if (gx_point_runs_like(point, "cpu"))
        return (GxSumOrder){.links = n - 1};
    if (gx_point_runs_like(point, "cpu-parallel")) {
        /* The lanes are totalled in double, which for f32 is less than two more roundings. */
        add_in_turn(&path, GX_VECTOR_SUM_TERMS);
        double pieces = ceil(n / (double)GX_VECTOR_SUM_PIECE);
        return (GxSumOrder){
            path.depth + (gx_type_is_double(point->type) ? 2 * GX_VECTOR_SUM_LANES + pieces : 2)};
    }
    if (!is_tree(point))
        return gx_sum_any_order(point->size.n[0]);
    follow_launches(&path, point);
    return (GxSumOrder){path.depth};
}

static GxSum sum_input(const GxInvocation *call)
{
    guint64 n = call->point->size.n[0];
    g_autofree GxSum *sums = gx_sum_by_parts(call->point->type, call->arrays[0], n);
    return sums[gx_sum_parts(n)];
}

static gint32 wrapped_sum(const guint32 *a, guint64 n)
{
    guint32 sum = 0;
#pragma omp parallel for reduction(+ : sum) if (n > GX_SUM_PART)
    for (guint64 i = 0; i < n; i++)
        sum += a[i];
    return (gint32)sum;
}

static void check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    const GxPoint *point = call->point;
    double got = gx_type_load(point->type, call->arrays[1], 0);
    if (point->type == GX_TYPE_I32) {
        gx_error_stats_add(stats, 0, got, wrapped_sum(call->arrays[0], point->size.n[0]), 0);
        return;
    }
    GxSum sum = sum_input(call);
    GxSumRule rule = gx_sum_rule(point->type, order_of(call, &sum), point->size.n[0]);
    gx_sum_check(stats, got, &sum, &rule);
}

static double plain_sum(const GxInvocation *call)
{
    GxType type = call->point->type;
    double sum = 0;
    for (guint64 i = 0; i < call->point->size.n[0]; i++) {
        sum += gx_type_load(type, call->arrays[0], i);
        sum = gx_type_is_double(type) ? sum : (float)sum;
    }
    return sum;
}

/* Atomics may take effect in any order, and the bound for the worst order is very wide. Returns a
 * warning if the error is within that bound but far above the usual one; otherwise NULL. */
static char *explain_suspicion(const GxInvocation *call, double got, const GxSum *sum)
{
    const GxTypeInfo *type = &gx_types[call->point->type];
    double expected = gx_sum_value(sum), error = fabs(got - expected);
    double usual = fabs(plain_sum(call) - expected) + type->roundoff * sum->positive +
                   type->roundoff * sum->negative + type->smallest * (double)call->point->size.n[0];
    if (!(error > SUSPECT_FACTOR * usual))
        return NULL;
    return g_strdup_printf(
        _("The sum is %s; the true sum is %s. Rounding in the worst order could do that, but the "
          "plain loop comes far closer, so suspect a mistake. A run in i32 is checked exactly."),
        gx_format_digits(got, 8).text, gx_format_digits(expected, 8).text);
}

static char *explain(const GxInvocation *call, const GxErrorStats *stats)
{
    const GxPoint *point = call->point;
    double error = stats->largest_difference, size = stats->largest_expected;
    gboolean is_known_tree =
        !call->is_user_code && (is_tree(point) || gx_point_runs_like(point, "cpu-parallel"));
    if (is_known_tree || error <= gx_types[point->type].roundoff * size)
        return NULL;
    GxSum sum = sum_input(call);
    double got = gx_type_load(point->type, call->arrays[1], 0);
    char *stall = gx_sum_explain_stall(point->type, got, &sum);
    return stall || error <= SUSPECT_SHARE * size ? stall : explain_suspicion(call, got, &sum);
}

const GxOperationImpl gx_reduce_impl = {
    .check = check,
    .rounding = N_("Every addition rounds. That shows when the terms nearly cancel, or when a "
                   "running sum grows far larger than they are."),
    .explain = explain,
    .write_commands = write_commands,
    .test = {.plan = gx_test_plan_sum,
             .fill = gx_test_fill_sum,
             .describe = gx_test_describe_exact},
};
