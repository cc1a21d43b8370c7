/* A small product is checked in full. For a large one, a weighted sum of each row is compared with
 * the same sum worked out from the inputs, which costs only two passes over them. The rows where
 * the two differ most are then checked element by element, with a sample of the others. So every
 * element takes part, and only the rigorous bound can call a result wrong. */
#include "ops/host.h"

#include "backend/openblas.h"

#include <glib/gi18n.h>

#define FULL_CHECK_LIMIT 0x1p25 /* multiply-adds */
#define SUSPECT_ROWS 8
#define SAMPLED_ROWS 8
#define STRIP 256

typedef struct {
    GxType type;
    const void *a, *b, *out;
    guint64 m, n, k;
} Product;

/* A sum of k products, in any order, is within k roundings of the sum of their magnitudes. The
 * reference in double has the same bound. */
static double bound_of(const Product *p, double magnitude)
{
    const GxTypeInfo *type = &gx_types[p->type];
    if (!isfinite(magnitude) && p->type == GX_TYPE_F32)
        return 0;
    if (magnitude > type->largest)
        return NAN;
    double roundoff = type->roundoff + gx_types[GX_TYPE_F64].roundoff;
    return isnan(magnitude) ? 0 : 1.001 * (double)p->k * (roundoff * magnitude + type->smallest);
}

static void check_strip(const Product *p, guint64 row, guint64 left, GxTally *tally)
{
    double sum[STRIP] = {0}, magnitude[STRIP] = {0};
    guint64 width = MIN(STRIP, p->n - left);
    for (guint64 i = 0; i < p->k; i++) {
        double a = gx_type_load(p->type, p->a, row * p->k + i);
        for (guint64 j = 0; j < width; j++) {
            double term = a * gx_type_load(p->type, p->b, i * p->n + left + j);
            sum[j] += term;
            magnitude[j] += fabs(term);
        }
    }
    for (guint64 j = 0; j < width; j++) {
        guint64 index = row * p->n + left + j;
        gx_tally_add(tally, index, gx_type_load(p->type, p->out, index), sum[j],
                     bound_of(p, magnitude[j]));
    }
}

/* Uneven weights keep two errors in one row from cancelling. */
static double weight_of(guint64 column)
{
    return 1 + (double)((guint32)column * 2654435761U) * 0x1p-32;
}

/* For each row: how far its weighted sum is off, relative to the size of its terms. */
static double *row_residuals(const Product *p)
{
    g_autofree double *sums = g_new0(double, p->k), *sizes = g_new0(double, p->k);
#pragma omp parallel for
    for (guint64 i = 0; i < p->k; i++) {
        double sum = 0, size = 0;
        for (guint64 j = 0; j < p->n; j++) {
            double term = weight_of(j) * gx_type_load(p->type, p->b, i * p->n + j);
            sum += term;
            size += fabs(term);
        }
        sums[i] = sum;
        sizes[i] = size;
    }

    double *residuals = g_new(double, p->m);
#pragma omp parallel for
    for (guint64 row = 0; row < p->m; row++) {
        double residual = 0, size = gx_types[p->type].smallest;
        for (guint64 i = 0; i < p->k; i++) {
            double a = gx_type_load(p->type, p->a, row * p->k + i);
            residual += a * sums[i];
            size += fabs(a) * sizes[i];
        }
        for (guint64 j = 0; j < p->n; j++)
            residual -= weight_of(j) * gx_type_load(p->type, p->out, row * p->n + j);
        residuals[row] = isfinite(size) ? fabs(residual) / size : NAN;
        if (isfinite(size) && isnan(residual))
            residuals[row] = INFINITY;
    }
    return residuals;
}

static void choose_rows(const Product *p, guint8 *chosen)
{
    g_autofree double *residuals = row_residuals(p);
    /* The sum says nothing about a row whose inputs are not all finite. */
    for (guint64 row = 0; row < p->m; row++)
        chosen[row] = isnan(residuals[row]);
    for (guint64 i = 0; i < SAMPLED_ROWS; i++)
        chosen[i * (p->m - 1) / (SAMPLED_ROWS - 1)] = TRUE;

    for (int i = 0; i < SUSPECT_ROWS; i++) {
        guint64 worst = 0;
        for (guint64 row = 1; row < p->m; row++)
            if (!chosen[row] && (chosen[worst] || residuals[row] > residuals[worst]))
                worst = row;
        chosen[worst] = TRUE;
    }
}

static void check(const GxCall *call, guint64 first, guint64 end, GxTally *tally)
{
    const guint64 *size = call->point->size.n;
    Product p = {call->point->type, call->arrays[0], call->arrays[1], call->arrays[2],
                 size[0],           size[1],         size[2]};

    g_autofree guint8 *chosen = g_malloc(p.m);
    if (gx_shape_volume(&call->point->size) <= FULL_CHECK_LIMIT)
        memset(chosen, TRUE, p.m);
    else
        choose_rows(&p, chosen);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint64 row = 0; row < p.m; row++)
        if (chosen[row])
            g_array_append_val(rows, row);

    GxTally sum = {0};
#pragma omp parallel for collapse(2) reduction(gx_merge : sum)
    for (guint64 left = 0; left < p.n; left += STRIP)
        for (guint i = 0; i < rows->len; i++)
            check_strip(&p, g_array_index(rows, guint64, i), left, &sum);
    sum.is_sample = rows->len < p.m;
    gx_tally_merge(tally, &sum);
}

static gboolean with_openblas(const GxCall *call, GError **error)
{
    const guint64 *size = call->point->size.n;
    gx_openblas_multiply(call->point->type, (int)size[0], (int)size[1], (int)size[2],
                         call->arrays[0], call->arrays[1], call->arrays[2]);
    return TRUE;
}

static gboolean with_cublas(const GxCall *call, GError **error)
{
    const guint64 *size = call->point->size.n;
    return gx_cublas_multiply(call->state, call->point->type, (int)size[0], (int)size[1],
                              (int)size[2], call->arrays[0], call->arrays[1], call->arrays[2],
                              error);
}

const GxHostOperation gx_matmul_host = {
    .check = check,
    .rounding =
        N_("Every product and every addition rounds. That shows when the terms nearly cancel, "
           "when they are too small for the type, or when the sum grows far larger than they are."),
    .cpu_library = {gx_host_open_openblas, with_openblas},
    .library = {gx_host_open_cublas, with_cublas},
};
