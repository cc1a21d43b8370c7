/* Matrix products: single and batched, and of mixed types. */
#include "cudart/libraries/cublas/describe.h"
#include "cudart/libraries/cublas/elements.h"
#include "cudart/libraries/cublas/fortran.h"

#include <glib/gi18n.h>

enum {
    A,
    B,
    C,
    N_MATRICES
};

/* The types that cuBLAS multiplies. OpenBLAS does it in `blas`, which holds their values exactly.
 */
typedef struct {
    cudaDataType scalars, inputs, output, blas;
} Types;

static const Types supported_types[] = {
    {.scalars = CUDA_R_32F, .inputs = CUDA_R_32F, .output = CUDA_R_32F, .blas = CUDA_R_32F},
    {.scalars = CUDA_R_64F, .inputs = CUDA_R_64F, .output = CUDA_R_64F, .blas = CUDA_R_64F},
    {.scalars = CUDA_C_32F, .inputs = CUDA_C_32F, .output = CUDA_C_32F, .blas = CUDA_C_32F},
    {.scalars = CUDA_C_64F, .inputs = CUDA_C_64F, .output = CUDA_C_64F, .blas = CUDA_C_64F},
    {.scalars = CUDA_R_16F, .inputs = CUDA_R_16F, .output = CUDA_R_16F, .blas = CUDA_R_32F},
    {.scalars = CUDA_R_32F, .inputs = CUDA_R_16F, .output = CUDA_R_16F, .blas = CUDA_R_32F},
    {.scalars = CUDA_R_32F, .inputs = CUDA_R_16F, .output = CUDA_R_32F, .blas = CUDA_R_32F},
    {.scalars = CUDA_R_32F, .inputs = CUDA_R_16BF, .output = CUDA_R_16BF, .blas = CUDA_R_32F},
    {.scalars = CUDA_R_32F, .inputs = CUDA_R_16BF, .output = CUDA_R_32F, .blas = CUDA_R_32F},
    {.scalars = CUDA_R_32F, .inputs = CUDA_R_8I, .output = CUDA_R_32F, .blas = CUDA_R_32F},
    {.scalars = CUDA_R_32I, .inputs = CUDA_R_8I, .output = CUDA_R_32I, .blas = CUDA_R_64F},
};

static const Types *find_types(const GxBlasCall *call)
{
    for (gsize i = 0; i < G_N_ELEMENTS(supported_types); i++) {
        const Types *types = &supported_types[i];
        if (types->scalars == call->scalar_type && (int)types->inputs == call->Atype &&
            (int)types->inputs == call->Btype && (int)types->output == call->Ctype)
            return types;
    }
    return NULL;
}

static void get_matrices(const GxBlasCall *call, GxBlasMatrix matrices[N_MATRICES])
{
    matrices[A] =
        gx_blas_matrix_before(GX_BLAS_MATRIX(call, A, lda, call->m, call->k), call->transa);
    matrices[B] =
        gx_blas_matrix_before(GX_BLAS_MATRIX(call, B, ldb, call->k, call->n), call->transb);
    matrices[C] = GX_BLAS_MATRIX(call, C, ldc, call->m, call->n);
    matrices[A].type = call->Atype;
    matrices[B].type = call->Btype;
    matrices[C].type = call->Ctype;
}

static void convert(GxBlasMatrix from, GxBlasMatrix to)
{
    for (gssize column = 0; column < from.columns; column++)
        for (gssize row = 0; row < from.rows; row++)
            gx_blas_store(to.type, to.start, column * to.leading + row,
                          gx_blas_load(from.type, from.start, column * from.leading + row));
}

static void multiply(const GxBlasCall *call, const GxBlasMatrix given[N_MATRICES])
{
    cudaDataType type = find_types(call)->blas;
    GxBlasNumber alpha, beta;
    gx_blas_store(type, &alpha, 0, gx_blas_load(call->scalar_type, call->alpha, 0));
    gx_blas_store(type, &beta, 0, gx_blas_load(call->scalar_type, call->beta, 0));

    GxBlasMatrix used[N_MATRICES];
    for (int i = 0; i < N_MATRICES; i++) {
        used[i] = given[i];
        if (given[i].type == type)
            continue;
        used[i].type = type;
        used[i].leading = MAX(given[i].rows, 1);
        used[i].start = g_malloc(gx_blas_matrix_bytes(used[i]));
        convert(given[i], used[i]);
    }
    gx_fortran_call(type, "gemm",
                    GX_FORTRAN_ARGUMENTS(gx_fortran_letter(GX_BLAS_OPERATION, call->transa),
                                         gx_fortran_letter(GX_BLAS_OPERATION, call->transb),
                                         &call->m, &call->n, &call->k, &alpha, used[A].start,
                                         &used[A].leading, used[B].start, &used[B].leading, &beta,
                                         used[C].start, &used[C].leading));
    if (given[C].type != type)
        convert(used[C], given[C]);
    for (int i = 0; i < N_MATRICES; i++)
        if (given[i].type != type)
            g_free(used[i].start);
}

static void compute(GxBlasCall *call, GxComputationRun *run)
{
    const long long strides[] = {call->strideA, call->strideB, call->strideC};
    for (int product = 0; call->m > 0 && call->n > 0 && product < call->batchCount; product++) {
        GxBlasMatrix matrices[N_MATRICES];
        get_matrices(call, matrices);
        for (int i = 0; i < N_MATRICES; i++) {
            GxBlasMatrix *matrix = &matrices[i];
            if (call->has_pointer_arrays)
                matrix->start = ((void **)matrix->start)[product];
            else if (product > 0)
                matrix->start = (char *)matrix->start +
                                product * strides[i] * (gssize)gx_blas_type_bytes(matrix->type);
            if (!gx_computation_use(run,
                                    (GxComputationArray){.name = matrix->name,
                                                         .start = matrix->start,
                                                         .bytes = gx_blas_matrix_bytes(*matrix),
                                                         .is_written = i == C}))
                return;
        }
        multiply(call, matrices);
    }
}

static void describe(GxBlasCall *call)
{
    if (!find_types(call))
        gx_blas_call_refuse(call, CUBLAS_STATUS_NOT_SUPPORTED,
                            _("The types of A, B and C and the type of the arithmetic do not go "
                              "together. The cuBLAS manual has a table of those that do."));
    GxBlasMatrix matrices[N_MATRICES];
    get_matrices(call, matrices);
    for (int i = 0; i < N_MATRICES; i++) {
        gx_blas_call_check_leading(call, matrices[i]);
        if (call->has_pointer_arrays)
            gx_blas_call_add_array(call, matrices[i].name, call->batchCount * sizeof(void *));
        call->computation.bytes += (double)call->batchCount * matrices[i].rows *
                                   matrices[i].columns *
                                   (double)gx_blas_type_bytes(matrices[i].type);
    }
    call->products = (double)call->batchCount * call->m * call->n * call->k;
    call->compute = compute;
}

void gx_blas_describe_gemmStridedBatched(GxBlasCall *call)
{
    call->Atype = call->Btype = call->Ctype = call->routine->type;
    describe(call);
}

void gx_blas_describe_gemm(GxBlasCall *call)
{
    call->batchCount = 1;
    gx_blas_describe_gemmStridedBatched(call);
}

void gx_blas_describe_gemmBatched(GxBlasCall *call)
{
    call->has_pointer_arrays = TRUE;
    gx_blas_describe_gemmStridedBatched(call);
}

void gx_blas_describe_sgemmEx(GxBlasCall *call)
{
    call->batchCount = 1;
    describe(call);
}

/* `computeType` is a cublasComputeType_t, or in older programs a cudaDataType. */
static cudaDataType scalar_type_of(const GxBlasCall *call)
{
    gboolean is_complex = gx_blas_type_is_complex(call->Ctype);
    switch (call->computeType) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return CUDA_R_16F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return CUDA_R_32I;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return is_complex ? CUDA_C_64F : CUDA_R_64F;
    default:
        if (call->computeType < CUBLAS_COMPUTE_16F)
            return call->computeType;
        return is_complex ? CUDA_C_32F : CUDA_R_32F;
    }
}

void gx_blas_describe_gemmStridedBatchedEx(GxBlasCall *call)
{
    call->scalar_type = scalar_type_of(call);
    describe(call);
}

void gx_blas_describe_gemmEx(GxBlasCall *call)
{
    call->batchCount = 1;
    gx_blas_describe_gemmStridedBatchedEx(call);
}

void gx_blas_describe_gemmBatchedEx(GxBlasCall *call)
{
    call->has_pointer_arrays = TRUE;
    gx_blas_describe_gemmStridedBatchedEx(call);
}
