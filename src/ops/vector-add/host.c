#include "ops/host.h"

#include <glib/gi18n.h>

/* geam adds matrices whose sides are ints, and is fastest when neither side is short. */
#define GEAM_ROWS 4096

/* The bound is one rounding of the exact sum. */
static void check(const GxCall *call, guint64 first, guint64 end, GxTally *tally)
{
    GxType type = call->point->type;
    double roundoff = gx_types[type].roundoff * (1 + 1e-6), largest = gx_types[type].largest;
    GxTally sum = {0};
#pragma omp parallel for reduction(gx_merge : sum) if (end - first > 1 << 14)
    for (guint64 i = first; i < end; i++) {
        double expected =
            gx_type_load(type, call->arrays[0], i) + gx_type_load(type, call->arrays[1], i);
        double bound = !isfinite(expected)        ? 0
                       : fabs(expected) > largest ? NAN
                                                  : roundoff * fabs(expected);
        gx_tally_add(&sum, i, gx_type_load(type, call->arrays[2], i), expected, bound);
    }
    gx_tally_merge(tally, &sum);
}

static gboolean add_part(GxCublas *cublas, const GxCall *call, guint64 first, guint64 rows,
                         guint64 columns, GError **error)
{
    gsize offset = first * gx_types[call->point->type].size;
    return rows * columns == 0 ||
           gx_cublas_add(cublas, call->point->type, (int)rows, (int)columns,
                         (char *)call->arrays[0] + offset, (char *)call->arrays[1] + offset,
                         (char *)call->arrays[2] + offset, error);
}

static gboolean with_cublas(GxCublas *cublas, const GxCall *call, GError **error)
{
    guint64 n = call->point->size.n[0], rest = n % GEAM_ROWS;
    return add_part(cublas, call, 0, GEAM_ROWS, n / GEAM_ROWS, error) &&
           add_part(cublas, call, n - rest, rest, 1, error);
}

const GxHostOperation gx_vector_add_host = {
    .check = check,
    .rounding = N_("The sum is too small for the type."),
    .cublas = with_cublas,
};
