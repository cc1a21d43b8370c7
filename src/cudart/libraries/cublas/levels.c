/* The sizes of the arrays and of the work in BLAS's three levels. OpenBLAS does the work. */
#include "cudart/libraries/cublas/describe.h"
#include "cudart/libraries/cublas/elements.h"
#include "cudart/libraries/cublas/fortran.h"

#include <glib/gi18n.h>

/* Gives a routine the description of another. */
#define ALIKE(routine, other)                                                                      \
    void gx_blas_describe_##routine(GxBlasCall *call)                                              \
    {                                                                                              \
        gx_blas_describe_##other(call);                                                            \
    }

/* Level 1 does nothing for a length that is not above 0. */

void gx_blas_describe_scal(GxBlasCall *call)
{
    call->products = call->n = MAX(call->n, 0);
    gx_blas_call_add_vector(call, "x", call->incx > 0 ? call->n : 0, call->incx);
}

void gx_blas_describe_axpy(GxBlasCall *call)
{
    call->products = call->n = MAX(call->n, 0);
    gx_blas_call_add_vector(call, "x", call->n, call->incx);
    gx_blas_call_add_vector(call, "y", call->n, call->incy);
}

void gx_blas_describe_copy(GxBlasCall *call)
{
    gx_blas_describe_axpy(call);
    call->products = 0;
}

void gx_blas_describe_rotg(GxBlasCall *call)
{
    call->products = 0;
}

ALIKE(iamax, scal)
ALIKE(norm, scal)
ALIKE(real_scal, scal)
ALIKE(dot, axpy)
ALIKE(rot, axpy)
ALIKE(rotm, axpy)
ALIKE(swap, copy)
ALIKE(rotmg, rotg)

/* Level 2 */

static void add_vector(GxBlasCall *call, const char *name, int length, int increment)
{
    if (increment == 0)
        gx_blas_call_refuse(call, CUBLAS_STATUS_INVALID_VALUE,
                            _("The step between the elements of “%s” is 0. For elements that lie "
                              "next to each other, it is 1."),
                            name);
    gx_blas_call_add_vector(call, name, length, increment);
}

static void add_x(GxBlasCall *call, int length)
{
    add_vector(call, "x", length, call->incx);
}

static void add_y(GxBlasCall *call, int length)
{
    add_vector(call, "y", length, call->incy);
}

static void add_a(GxBlasCall *call, int rows, int columns)
{
    gx_blas_call_add_matrix(call, GX_BLAS_MATRIX(call, A, lda, rows, columns));
    call->products = (double)rows * columns;
}

static void add_packed(GxBlasCall *call)
{
    gsize elements = (gsize)call->n * (call->n + 1L) / 2;
    gx_blas_call_add_array(call, "AP", elements * gx_blas_type_bytes(call->routine->type));
    call->products = (double)elements;
}

static void add_general(GxBlasCall *call, int stored_rows)
{
    add_a(call, stored_rows, call->n);
    gboolean is_empty = call->m == 0 || call->n == 0, is_plain = call->trans == CUBLAS_OP_N;
    add_x(call, is_empty ? 0 : is_plain ? call->n : call->m);
    add_y(call, is_empty ? 0 : is_plain ? call->m : call->n);
}

void gx_blas_describe_gemv(GxBlasCall *call)
{
    add_general(call, call->m);
}

void gx_blas_describe_gbmv(GxBlasCall *call)
{
    add_general(call, call->kl + call->ku + 1);
}

void gx_blas_describe_ger(GxBlasCall *call)
{
    add_a(call, call->m, call->n);
    add_x(call, call->m);
    add_y(call, call->n);
}

void gx_blas_describe_trmv(GxBlasCall *call)
{
    add_a(call, call->n, call->n);
    add_x(call, call->n);
}

void gx_blas_describe_tbmv(GxBlasCall *call)
{
    add_a(call, call->k + 1, call->n);
    add_x(call, call->n);
}

void gx_blas_describe_tpmv(GxBlasCall *call)
{
    add_packed(call);
    add_x(call, call->n);
}

void gx_blas_describe_symv(GxBlasCall *call)
{
    gx_blas_describe_trmv(call);
    add_y(call, call->n);
}

void gx_blas_describe_sbmv(GxBlasCall *call)
{
    gx_blas_describe_tbmv(call);
    add_y(call, call->n);
}

void gx_blas_describe_spmv(GxBlasCall *call)
{
    gx_blas_describe_tpmv(call);
    add_y(call, call->n);
}

ALIKE(syr, trmv)
ALIKE(spr, tpmv)
ALIKE(syr2, symv)
ALIKE(spr2, spmv)

/* Level 3 */

void gx_blas_describe_trsm(GxBlasCall *call)
{
    int order = call->side == CUBLAS_SIDE_LEFT ? call->m : call->n;
    add_a(call, order, order);
    gx_blas_call_add_matrix(call, GX_BLAS_MATRIX(call, B, ldb, call->m, call->n));
    call->products = (double)call->m * call->n * order / 2;
}

void gx_blas_describe_symm(GxBlasCall *call)
{
    gx_blas_describe_trsm(call);
    gx_blas_call_add_matrix(call, GX_BLAS_MATRIX(call, C, ldc, call->m, call->n));
    call->products *= 2;
}

/* Fortran's trmm works in place. */
static void compute_trmm(GxBlasCall *call, GxComputationRun *run)
{
    gsize bytes = gx_blas_type_bytes(call->routine->type);
    for (gsize column = 0; column < (gsize)call->n; column++)
        memmove((char *)call->C + column * call->ldc * bytes,
                (char *)call->B + column * call->ldb * bytes, call->m * bytes);
    gx_fortran_call(call->routine->type, "trmm",
                    GX_FORTRAN_ARGUMENTS(gx_fortran_letter(GX_BLAS_SIDE, call->side),
                                         gx_fortran_letter(GX_BLAS_FILL, call->uplo),
                                         gx_fortran_letter(GX_BLAS_OPERATION, call->trans),
                                         gx_fortran_letter(GX_BLAS_DIAGONAL, call->diag), &call->m,
                                         &call->n, call->alpha, call->A, &call->lda, call->C,
                                         &call->ldc));
}

void gx_blas_describe_trmm(GxBlasCall *call)
{
    gx_blas_describe_symm(call);
    call->products /= 2;
    call->compute = compute_trmm;
}

/* For complex numbers, a symmetric update allows only CUBLAS_OP_T, and a Hermitian one only
 * CUBLAS_OP_C. */
static void describe_update(GxBlasCall *call, int rank, cublasOperation_t forbidden)
{
    if (gx_blas_type_is_complex(call->routine->type) && call->trans == (int)forbidden)
        gx_blas_call_refuse(call, CUBLAS_STATUS_INVALID_VALUE,
                            _("“%s” has a value that this function does not allow."), "trans");
    gx_blas_call_add_matrix(
        call, gx_blas_matrix_before(GX_BLAS_MATRIX(call, A, lda, call->n, call->k), call->trans));
    if (rank == 2)
        gx_blas_call_add_matrix(
            call,
            gx_blas_matrix_before(GX_BLAS_MATRIX(call, B, ldb, call->n, call->k), call->trans));
    gx_blas_call_add_matrix(call, GX_BLAS_MATRIX(call, C, ldc, call->n, call->n));
    call->products = (double)call->n * call->n * call->k * rank / 2;
}

void gx_blas_describe_syrk(GxBlasCall *call)
{
    describe_update(call, 1, CUBLAS_OP_C);
}

void gx_blas_describe_herk(GxBlasCall *call)
{
    describe_update(call, 1, CUBLAS_OP_T);
}

void gx_blas_describe_syr2k(GxBlasCall *call)
{
    describe_update(call, 2, CUBLAS_OP_C);
}

void gx_blas_describe_her2k(GxBlasCall *call)
{
    describe_update(call, 2, CUBLAS_OP_T);
}
