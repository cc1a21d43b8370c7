#include "common/plan/plan-sizes.h"

#include "common/expression/sweep-parser.h"
#include "common/plan/plan-input-files.h"
#include "common/user-code/user-code.h"
#include "common/util/error.h"

#include <glib/gi18n.h>

const char *gx_plan_default_sizes(const GxOperation *operation, const GxJob *job)
{
    const char *text = gx_job_get_role(job, operation, GX_ROLE_DIMS);
    g_autoptr(GArray) numbers = text ? gx_parse_numbers(text, NULL) : NULL;
    double max = 0;
    for (guint i = 0; numbers && i < numbers->len; i++)
        max = MAX(max, g_array_index(numbers, double, i));
    return gx_operation_default_size(operation, (guint)MIN(max, GX_MAX_RANK));
}

/* Sizes of different rank are compared by their side, because a single number stands for a side. */
static int compare_sides(gconstpointer a, gconstpointer b)
{
    double difference = gx_shape_side(a) - gx_shape_side(b);
    return (difference > 0) - (difference < 0);
}

/* Adds sizes for checking a user's kernel. The default sizes are powers of two and equal along
 * every axis, so they would hide a missing bounds check, and rows that are confused with columns.
 * These sizes take several blocks, but no usual block divides them. */
static void add_uneven_sizes(GArray *sizes, const GxOperation *operation, const GxJob *job)
{
    static const GxShape uneven[GX_MAX_RANK][2] = {
        {{1, {1543}}, {1, {100003}}},
        {{2, {37, 53}}, {2, {101, 75}}},
        {{3, {37, 53, 45}}, {3, {101, 67, 75}}},
    };
    int dims = gx_operation_role(operation, GX_ROLE_DIMS);
    const char *typed = gx_job_get_role(job, operation, GX_ROLE_DIMS);
    guint64 rank = gx_operation_rank(operation);
    /* A size must be a single number if `dims` is swept, or the kernel takes only one size. */
    gboolean is_single = gx_user_variant_needs_squares(job, operation) ||
                         (dims >= 0 && !g_ascii_string_to_unsigned(
                                           typed ? typed : operation->parameters[dims].default_text,
                                           10, 1, rank, &rank, NULL));
    GxShape largest = g_array_index(sizes, GxShape, sizes->len - 1);
    for (guint i = 0; i < 2; i++) {
        GxShape size = is_single ? (GxShape){1, {uneven[1][i].n[0]}} : uneven[rank - 1][i];
        if (i == 0 || compare_sides(&size, &largest) < 0)
            g_array_append_val(sizes, size);
    }
    g_array_sort(sizes, compare_sides);
}

GArray *gx_plan_sizes(const GxOperation *operation, const GxJob *job, GError **error)
{
    if (!job->size && !operation->thread_mapping_unknown &&
        gx_plan_inputs_has_files(operation, job)) {
        GxShape size;
        return gx_plan_inputs_size(operation, job, &size, error)
                   ? g_array_append_vals(g_array_new(FALSE, FALSE, sizeof size), &size, 1)
                   : NULL;
    }
    guint rank = gx_operation_rank(operation);
    gboolean has_dims = gx_operation_role(operation, GX_ROLE_DIMS) >= 0;
    g_autoptr(GArray) sizes =
        gx_parse_shapes(job->size ? job->size : gx_plan_default_sizes(operation, job), error);
    if (!sizes)
        return NULL;
    GX_FOR_ALL (const GxShape, size, sizes)
        if (size->rank > rank || (size->rank != 1 && size->rank != rank && !has_dims))
            return gx_refuse_null(error, _("%s is not a size for %s. %s"),
                                  gx_format_shape(size).text, operation->name,
                                  _(operation->size_hint));
    if (job->file && !job->size && operation->origin == GX_ORIGIN_BUILT_IN &&
        !operation->needs_powers_of_two)
        add_uneven_sizes(sizes, operation, job);
    return g_steal_pointer(&sizes);
}
