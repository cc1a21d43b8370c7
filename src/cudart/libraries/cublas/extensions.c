/* The routines that cuBLAS adds to BLAS, other than matrix products. */
#include "cudart/libraries/cublas/describe.h"
#include "cudart/libraries/cublas/elements.h"
#include "cudart/libraries/cublas/fortran.h"

#include <complex.h>

/* A transposed matrix is read in strips of this many columns, which stay in the cache. */
#define STRIP 64

static GxBlasNumber product(cudaDataType type, GxBlasNumber a, GxBlasNumber b)
{
    return gx_blas_type_is_complex(type) ? a * b : creal(a) * creal(b);
}

/* Returns an element of factor × op(matrix). With a factor of 0, the matrix need not exist. */
static GxBlasNumber term(GxBlasNumber factor, const GxBlasMatrix *matrix, int operation, gssize row,
                         gssize column)
{
    if (factor == 0 || !matrix->start)
        return 0;
    GxBlasNumber element = gx_blas_load(matrix->type, matrix->start,
                                        operation == CUBLAS_OP_N ? column * matrix->leading + row
                                                                 : row * matrix->leading + column);
    return product(matrix->type, factor, operation == CUBLAS_OP_C ? conj(element) : element);
}

static GxBlasMatrix geam_a(const GxBlasCall *call)
{
    return gx_blas_matrix_before(GX_BLAS_MATRIX(call, A, lda, call->m, call->n), call->transa);
}

static GxBlasMatrix geam_b(const GxBlasCall *call)
{
    return gx_blas_matrix_before(GX_BLAS_MATRIX(call, B, ldb, call->m, call->n), call->transb);
}

static gboolean use_matrix(GxComputationRun *run, GxBlasMatrix matrix, gboolean is_written)
{
    return gx_computation_use(run, (GxComputationArray){.name = matrix.name,
                                                        .start = matrix.start,
                                                        .bytes = gx_blas_matrix_bytes(matrix),
                                                        .is_written = is_written});
}

static void compute_geam(GxBlasCall *call, GxComputationRun *run)
{
    cudaDataType type = call->routine->type;
    GxBlasNumber alpha = gx_blas_load(type, call->alpha, 0),
                 beta = gx_blas_load(type, call->beta, 0);
    GxBlasMatrix a = geam_a(call), b = geam_b(call);
    if ((alpha != 0 && !use_matrix(run, a, FALSE)) || (beta != 0 && !use_matrix(run, b, FALSE)))
        return;
    for (gssize first = 0; first < call->m; first += STRIP)
        for (gssize column = 0; column < call->n; column++)
            for (gssize row = first; row < MIN(first + STRIP, call->m); row++)
                gx_blas_store(type, call->C, column * call->ldc + row,
                              term(alpha, &a, call->transa, row, column) +
                                  term(beta, &b, call->transb, row, column));
}

void gx_blas_describe_geam(GxBlasCall *call)
{
    gx_blas_call_check_leading(call, geam_a(call));
    gx_blas_call_check_leading(call, geam_b(call));
    gx_blas_call_add_matrix(call, GX_BLAS_MATRIX(call, C, ldc, call->m, call->n));
    call->computation.bytes *= call->B && call->B != call->A ? 3 : 2;
    call->products = (double)call->m * call->n;
    call->compute = compute_geam;
}

static void compute_dgmm(GxBlasCall *call, GxComputationRun *run)
{
    cudaDataType type = call->routine->type;
    gboolean is_left = call->side == CUBLAS_SIDE_LEFT;
    /* As in BLAS, a negative step starts at the far end. */
    gssize first = call->incx < 0 ? (1L - (is_left ? call->m : call->n)) * call->incx : 0;
    for (gssize column = 0; column < call->n; column++)
        for (gssize row = 0; row < call->m; row++)
            gx_blas_store(type, call->C, column * call->ldc + row,
                          product(type, gx_blas_load(type, call->A, column * call->lda + row),
                                  gx_blas_load(type, call->x,
                                               first + (is_left ? row : column) * call->incx)));
}

void gx_blas_describe_dgmm(GxBlasCall *call)
{
    gx_blas_call_add_matrix(call, GX_BLAS_MATRIX(call, A, lda, call->m, call->n));
    gx_blas_call_add_vector(call, "x", call->side == CUBLAS_SIDE_LEFT ? call->m : call->n,
                            call->incx);
    gx_blas_call_add_matrix(call, GX_BLAS_MATRIX(call, C, ldc, call->m, call->n));
    call->products = (double)call->m * call->n;
    call->compute = compute_dgmm;
}

/* Returns one of the matrices, where `all` starts with an array of pointers to them. */
static GxBlasMatrix matrix_of_batch(GxBlasMatrix all, gssize index)
{
    all.start = ((void **)all.start)[index];
    return all;
}

/* LAPACK always exchanges rows. Returns the number of the first pivot that is 0, or else 0. */
static int factorize_without_pivoting(GxBlasMatrix a)
{
    for (gssize step = 0; step < a.rows; step++) {
        GxBlasNumber pivot = gx_blas_load(a.type, a.start, step * a.leading + step);
        if (pivot == 0)
            return (int)step + 1;
        for (gssize row = step + 1; row < a.rows; row++) {
            GxBlasNumber factor = gx_blas_load(a.type, a.start, step * a.leading + row) / pivot;
            gx_blas_store(a.type, a.start, step * a.leading + row, factor);
            for (gssize column = step + 1; column < a.columns; column++)
                gx_blas_store(a.type, a.start, column * a.leading + row,
                              gx_blas_load(a.type, a.start, column * a.leading + row) -
                                  term(factor, &a, CUBLAS_OP_N, step, column));
        }
    }
    return 0;
}

static void compute_getrf(GxBlasCall *call, GxComputationRun *run)
{
    for (gssize i = 0; i < call->batchCount; i++) {
        GxBlasMatrix a = matrix_of_batch(GX_BLAS_MATRIX(call, A, lda, call->n, call->n), i);
        int *info = (int *)call->info + i;
        if (!use_matrix(run, a, TRUE))
            return;
        if (!call->pivots)
            *info = factorize_without_pivoting(a);
        else
            gx_fortran_call(a.type, "getrf",
                            GX_FORTRAN_ARGUMENTS(&call->n, &call->n, a.start, &a.leading,
                                                 (int *)call->pivots + i * call->n, info));
    }
}

void gx_blas_describe_getrfBatched(GxBlasCall *call)
{
    gsize count = call->batchCount;
    GxBlasMatrix a = GX_BLAS_MATRIX(call, A, lda, call->n, call->n);
    gx_blas_call_check_leading(call, a);
    gx_blas_call_add_array(call, "A", count * sizeof(void *));
    gx_blas_call_add_array(call, "pivots", call->pivots ? count * call->n * sizeof(int) : 0);
    gx_blas_call_add_array(call, "info", count * sizeof(int));
    call->computation.bytes += 2 * (double)(count * gx_blas_matrix_bytes(a));
    call->products = (double)count * call->n * call->n * call->n / 3;
    call->compute = compute_getrf;
}

static void compute_getri(GxBlasCall *call, GxComputationRun *run)
{
    int n = call->n, room = MAX(n, 1);
    g_autofree GxBlasNumber *workspace = g_new(GxBlasNumber, room);
    g_autofree int *pivots = g_new(int, room);
    for (gssize i = 0; i < call->batchCount; i++) {
        GxBlasMatrix a = matrix_of_batch(GX_BLAS_MATRIX(call, A, lda, n, n), i);
        GxBlasMatrix c = matrix_of_batch(GX_BLAS_MATRIX(call, C, ldc, n, n), i);
        if (!use_matrix(run, a, FALSE) || !use_matrix(run, c, TRUE))
            return;
        /* LAPACK would follow a wrong pivot out of the matrix. */
        for (int row = 0; row < n; row++)
            pivots[row] = call->pivots ? CLAMP(((int *)call->pivots)[i * n + row], 1, n) : row + 1;
        gx_fortran_call(
            a.type, "lacpy",
            GX_FORTRAN_ARGUMENTS("A", &n, &n, a.start, &a.leading, c.start, &c.leading));
        gx_fortran_call(a.type, "getri",
                        GX_FORTRAN_ARGUMENTS(&n, c.start, &c.leading, pivots, workspace, &room,
                                             (int *)call->info + i));
    }
}

void gx_blas_describe_getriBatched(GxBlasCall *call)
{
    gx_blas_describe_getrfBatched(call);
    gx_blas_call_check_leading(call, GX_BLAS_MATRIX(call, C, ldc, call->n, call->n));
    gx_blas_call_add_array(call, "C", call->batchCount * sizeof(void *));
    call->products *= 2;
    call->compute = compute_getri;
}
