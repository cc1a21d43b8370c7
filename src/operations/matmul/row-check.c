/* A small product is checked in full. For a large one, a weighted sum of each row is compared with
 * the same sum worked out from the inputs, which costs only a pass over each. The rows where the
 * two differ most are then checked element by element, with a sample of the others. So every
 * element takes part, and only the rigorous bound can call a result wrong.
 *
 * On test inputs nothing rounds, so the row that differs most is wrong if any is. */
#include "operations/matmul/row-check.h"

#define FULL_CHECK_LIMIT 0x1p26 /* operations */
#define SUSPECT_ROWS 8
#define SAMPLED_ROWS 8
#define ROWS_AT_ONCE 64
#define STRIP 256
/* TF32 keeps 10 bits of each factor's fraction, and may drop the rest without rounding. */
#define TF32_PRODUCT_ERROR (2 * 0x1p-10)

typedef struct {
    GxType type;
    const void *elements;
    guint64 rows, columns;
} Matrix;

typedef struct {
    Matrix factors[3], out;
    guint n_factors;
    double relative_bound, least_bound;
} Product;

/* A sum of products, and the sum of their magnitudes. */
typedef struct {
    double sum, size;
} Term;

static inline double element(const Matrix *matrix, guint64 row, guint64 column)
{
    return gx_type_load(matrix->type, matrix->elements, row * matrix->columns + column);
}

/* A sum of k products, in any order, is within k roundings of the sum of their magnitudes. The
 * reference in double has the same bound. */
static Product product_of(const GxInvocation *call)
{
    const GxPoint *point = call->point;
    const GxTypeInfo *type = &gx_types[point->type];
    guint64 m = point->size.n[0], n = point->size.n[1], k = point->size.n[2];
    Product p = {{{point->type, call->arrays[0], m, k},
                  {point->type, call->arrays[1], k, n},
                  {point->type, call->arrays[2], n, n}},
                 {point->type, call->arrays[3], m, n},
                 call->arrays[2] ? 3 : 2};
    if (call->has_test_inputs)
        return p;
    double terms = (double)(k + (p.n_factors == 3 ? n : 0));
    p.relative_bound =
        1.002 * (terms * (type->roundoff + gx_types[GX_TYPE_F64].roundoff) +
                 (point->variant->precision ? p.n_factors - 1 : 0) * TF32_PRODUCT_ERROR);
    p.least_bound = 1.002 * terms * type->smallest;
    return p;
}

static double bound_of(const Product *p, double magnitude)
{
    if (!isfinite(magnitude) && p->out.type == GX_TYPE_F32)
        return 0;
    if (magnitude > gx_types[p->out.type].largest)
        return NAN;
    return isnan(magnitude) ? 0 : p->relative_bound * magnitude + p->least_bound;
}

/* Returns rows @ matrix, for `count` rows. Takes ownership of `rows`, and the caller frees the
 * result. */
static Term *times_matrix(Term *rows, guint count, const Matrix *matrix)
{
    Term *product = g_new0(Term, count * matrix->columns);
#pragma omp parallel for collapse(2) if (matrix->rows * matrix->columns > 1024)
    for (guint64 left = 0; left < matrix->columns; left += STRIP) {
        for (guint row = 0; row < count; row++) {
            Term *to = &product[row * matrix->columns];
            for (guint64 i = 0; i < matrix->rows; i++) {
                Term from = rows[row * matrix->rows + i];
                for (guint64 j = left; j < MIN(left + STRIP, matrix->columns); j++) {
                    to[j].sum += from.sum * element(matrix, i, j);
                    to[j].size += from.size * fabs(element(matrix, i, j));
                }
            }
        }
    }
    g_free(rows);
    return product;
}

static void check_rows(const Product *p, const guint64 *rows, guint count, GxErrorStats *stats)
{
    const Matrix *a = &p->factors[0];
    g_autofree Term *terms = g_new0(Term, count * a->columns);
    for (guint64 i = 0; i < count * a->columns; i++) {
        double value = element(a, rows[i / a->columns], i % a->columns);
        terms[i] = (Term){value, fabs(value)};
    }
    for (guint i = 1; i < p->n_factors; i++)
        terms = times_matrix(terms, count, &p->factors[i]);

    guint64 n = p->out.columns;
    for (guint64 i = 0; i < count * n; i++)
        gx_error_stats_add(stats, rows[i / n] * n + i % n, element(&p->out, rows[i / n], i % n),
                           terms[i].sum, bound_of(p, terms[i].size));
}

/* Returns matrix @ column. The caller frees it. */
static Term *times_column(const Matrix *matrix, const Term *column)
{
    Term *product = g_new(Term, matrix->rows);
#pragma omp parallel for
    for (guint64 row = 0; row < matrix->rows; row++) {
        Term term = {0, 0};
        for (guint64 j = 0; j < matrix->columns; j++) {
            term.sum += element(matrix, row, j) * column[j].sum;
            term.size += fabs(element(matrix, row, j)) * column[j].size;
        }
        product[row] = term;
    }
    return product;
}

/* Returns for each row how far its weighted sum is off, relative to the size of its terms. The
 * caller frees the array. */
static double *row_residuals(const Product *p)
{
    g_autofree Term *expected = g_new(Term, p->out.columns);
    /* Uneven weights keep two errors in one row from cancelling. */
    for (guint64 j = 0; j < p->out.columns; j++)
        expected[j].sum = expected[j].size = 1 + (double)((guint32)j * 2654435761U) * 0x1p-32;
    g_autofree Term *got = times_column(&p->out, expected);
    for (guint i = p->n_factors; i-- > 0;) {
        g_autofree Term *before = expected;
        expected = times_column(&p->factors[i], before);
    }

    double *residuals = g_new(double, p->out.rows);
    for (guint64 row = 0; row < p->out.rows; row++) {
        double size = expected[row].size + gx_types[p->out.type].smallest;
        double residual = fabs(expected[row].sum - got[row].sum) / size;
        if (isnan(residual))
            residual = INFINITY;
        residuals[row] = isfinite(size) ? residual : NAN;
    }
    return residuals;
}

static void choose_rows(const Product *p, guint8 *chosen)
{
    guint64 m = p->out.rows;
    g_autofree double *residuals = row_residuals(p);
    /* The sum says nothing about a row whose inputs are not all finite. */
    for (guint64 row = 0; row < m; row++)
        chosen[row] = isnan(residuals[row]);
    for (guint64 i = 0; i < SAMPLED_ROWS; i++)
        chosen[i * (m - 1) / (SAMPLED_ROWS - 1)] = TRUE;
    for (int i = 0; i < SUSPECT_ROWS; i++) {
        guint64 worst = 0;
        for (guint64 row = 1; row < m; row++)
            if (!chosen[row] && (chosen[worst] || residuals[row] > residuals[worst]))
                worst = row;
        chosen[worst] = TRUE;
    }
}

static void check_worst_row(const Product *p, GxErrorStats *stats)
{
    g_autofree double *residuals = row_residuals(p);
    guint64 worst = 0;
    for (guint64 row = 1; row < p->out.rows; row++)
        worst = residuals[row] > residuals[worst] ? row : worst;
    check_rows(p, &worst, 1, stats);
    stats->is_sample = p->out.rows > 1;
}

void gx_matmul_check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    Product p = product_of(call);
    if (call->has_test_inputs) {
        check_worst_row(&p, stats);
        return;
    }
    g_autofree guint8 *chosen = g_malloc(p.out.rows);
    if (gx_point_evaluate(call->point, call->point->operation->flops) <= FULL_CHECK_LIMIT)
        memset(chosen, TRUE, p.out.rows);
    else
        choose_rows(&p, chosen);

    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint64 row = 0; row < p.out.rows; row++)
        if (chosen[row])
            g_array_append_val(rows, row);
    for (guint i = 0; i < rows->len; i += ROWS_AT_ONCE)
        check_rows(&p, &g_array_index(rows, guint64, i), MIN(ROWS_AT_ONCE, rows->len - i), stats);
    stats->is_sample = rows->len < p.out.rows;
}
