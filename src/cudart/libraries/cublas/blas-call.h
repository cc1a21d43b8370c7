/* One call of a cuBLAS routine: its arguments, and what they say of its arrays and its work. */
#pragma once

#include "cudart/include/cublas_api.h"
#include "cudart/libraries/computation.h"

/* These are the kinds of gx/cublas-routines.h. */
typedef enum {
    GX_BLAS_END,
    GX_BLAS_VALUE,
    GX_BLAS_OPERATION,
    GX_BLAS_FILL,
    GX_BLAS_SIDE,
    GX_BLAS_DIAGONAL,
    GX_BLAS_SCALAR,
    GX_BLAS_POINTED,
    GX_BLAS_RESULT,
    GX_BLAS_ARRAY,
} GxBlasParameterKind;

typedef struct {
    const char *name;
    GxBlasParameterKind kind;
    guint16 offset;    /* of its member in GxBlasCall */
    guint8 bytes;      /* of the value, or of what it points to */
    guint8 is_written; /* it does not point to `const` */
} GxBlasParameter;

typedef struct GxBlasCall GxBlasCall;

typedef struct {
    const char *name; /* without "cublas" */
    cudaDataType type;
    /* Gives the call its arrays, its `products` and its `compute`, or a `problem`. */
    void (*describe)(GxBlasCall *call);
    const GxBlasParameter *parameters;
} GxBlasRoutine;

struct GxBlasCall {
    GxComputation computation;
    const GxBlasRoutine *routine;

    /* The arguments, under cuBLAS's names. A routine leaves those that it does not have at 0. */
    int trans, transa, transb, uplo, side, diag;
    int m, n, k, kl, ku, incx, incy, lda, ldb, ldc, batchCount;
    int Atype, Btype, Ctype, computeType, algo;
    long long strideA, strideB, strideC;
    void *alpha, *beta, *result, *a, *b, *c, *s, *d1, *d2, *x1, *y1, *param;
    void *x, *y, *A, *AP, *B, *C, *pivots, *info;

    gboolean has_scalars_on_host;
    double scalars[2][2];     /* their values, if so */
    cudaDataType scalar_type; /* of `alpha` and `beta`, where they point to void */
    gboolean has_pointer_arrays;
    double products; /* how many multiplications it does */
    void (*compute)(GxBlasCall *call, GxComputationRun *run);

    /* The first reason to refuse the call, for a remark. */
    cublasStatus_t status;
    const char *problem; /* interned */
};

/* A matrix that is stored column by column. */
typedef struct {
    const char *name, *leading_name;
    void *start;
    cudaDataType type;
    int rows, columns, leading;
} GxBlasMatrix;

/* Makes a GxBlasMatrix of the call's argument `A`, `B` or `C`. */
#define GX_BLAS_MATRIX(call, matrix, ld, n_rows, n_columns)                                        \
    ((GxBlasMatrix){.name = #matrix,                                                               \
                    .leading_name = #ld,                                                           \
                    .start = (call)->matrix,                                                       \
                    .type = (call)->routine->type,                                                 \
                    .rows = (n_rows),                                                              \
                    .columns = (n_columns),                                                        \
                    .leading = (call)->ld})

/* Returns the matrix as it is stored, if the routine uses it after this cublasOperation_t. */
GxBlasMatrix gx_blas_matrix_before(GxBlasMatrix matrix, int operation);

/* Returns how far it is from the start of the first element to the end of the last. */
gsize gx_blas_matrix_bytes(GxBlasMatrix matrix);

/* Refuses the call, unless it has been refused already. */
void gx_blas_call_refuse(GxBlasCall *call, cublasStatus_t status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Refuses the call if the value is less than `least`. */
void gx_blas_call_require(GxBlasCall *call, const char *name, int value, int least);

/* Refuses the call if the matrix's leading dimension is too small. */
void gx_blas_call_check_leading(GxBlasCall *call, GxBlasMatrix matrix);

/* These add an array to the computation. `name` is that of the routine's parameter. */
void gx_blas_call_add_array(GxBlasCall *call, const char *name, gsize bytes);
void gx_blas_call_add_vector(GxBlasCall *call, const char *name, int length, int increment);
void gx_blas_call_add_matrix(GxBlasCall *call, GxBlasMatrix matrix);

/* Returns the address of the argument. */
static inline void *gx_blas_call_member(GxBlasCall *call, const GxBlasParameter *parameter)
{
    return (char *)call + parameter->offset;
}

/* Returns Fortran's letters for the values of an option, in the order of its enum; or NULL for a
 * kind that is no option. */
const char *gx_blas_option_letters(GxBlasParameterKind kind);
