/* Defines the functions of cublas.h. */
#include "cudart/base/findings.h"
#include "cudart/include/cublas.h"
#include "cudart/libraries/cublas/describe.h"
#include "cudart/libraries/cublas/submit.h"

#include <glib/gi18n.h>

static GxBlasContext context;
static __thread cublasStatus_t last_status;

/* The library starts at the first call of any of its functions. */
static gboolean start(const GxCall *call)
{
    static gboolean has_started;
    if (has_started)
        return TRUE;
    gx_report_remark(
        call->site,
        _("%s() belongs to the first interface of cuBLAS, in cublas.h. New programs use "
          "cublas_v2.h, with a handle from cublasCreate() and memory from cudaMalloc()."),
        call->name);
    return has_started = gx_blas_open(call);
}

cublasStatus cublasInit(void)
{
    GX_CALL(call);
    return start(&call) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus cublasShutdown(void)
{
    GX_CALL(call);
    context = (GxBlasContext){0};
    gx_gpu_synchronize(&call, call.gpu);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasGetError(void)
{
    cublasStatus_t status = last_status;
    last_status = CUBLAS_STATUS_SUCCESS;
    return status;
}

cublasStatus cublasGetVersion(int *version)
{
    return cublasGetVersion_v2(NULL, version);
}

cublasStatus cublasAlloc(int n, int elemSize, void **devicePtr)
{
    GX_CALL(call);
    if (n <= 0 || elemSize <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    return cudaMalloc(devicePtr, (size_t)n * elemSize) ? CUBLAS_STATUS_ALLOC_FAILED
                                                       : CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasFree(void *devicePtr)
{
    GX_CALL(call);
    return cudaFree(devicePtr) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

cublasStatus cublasSetKernelStream(cudaStream_t stream)
{
    GX_CALL(call);
    context.stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

/* Returns the value that an option's letter stands for, or -1. */
static int option(GxBlasParameterKind kind, char letter)
{
    const char *letters = gx_blas_option_letters(kind);
    const char *found = letter ? strchr(letters, g_ascii_toupper(letter)) : NULL;
    return found ? (int)(found - letters) : -1;
}

static void submit(GxCall *call, GxBlasCall *blas)
{
    last_status = gx_blas_submit(call, start(call) ? &context : NULL, blas);
}

#define FROM_VALUE(name) (name)
#define FROM_OPERATION(name) option(GX_BLAS_OPERATION, name)
#define FROM_FILL(name) option(GX_BLAS_FILL, name)
#define FROM_SIDE(name) option(GX_BLAS_SIDE, name)
#define FROM_DIAGONAL(name) option(GX_BLAS_DIAGONAL, name)
#define FROM_SCALAR(name) &(name)
#define FROM_POINTED(name) (void *)(name)
#define FROM_RESULT(name) &(name)
#define FROM_ARRAY(name) (void *)(name)
#define ARGUMENT(kind, type, name) .name = FROM_##kind(name),

#define SUBMIT(name, its_routine, T, R)                                                            \
    GX_BLAS_ROUTINE(name, its_routine, T, R);                                                      \
    GX_CALL(call);                                                                                 \
    submit(&call, &(GxBlasCall){.routine = &routine, GX_BLAS_##its_routine(ARGUMENT, T, R)})

#define DEFINE(name, routine, T, R)                                                                \
    void cublas##name(GX_V1_PARAMETERS(routine, T, R))                                             \
    {                                                                                              \
        SUBMIT(name, routine, T, R);                                                               \
    }

#define DEFINE_REDUCTION(name, routine, T, R)                                                      \
    GX_RESULT_##routine(T, R) cublas##name(GX_V1_PARAMETERS(routine, T, R))                        \
    {                                                                                              \
        GX_RESULT_##routine(T, R) result = {0};                                                    \
        SUBMIT(name, routine, T, R);                                                               \
        return result;                                                                             \
    }

GX_CUBLAS_V1_ROUTINES(DEFINE)
GX_CUBLAS_REDUCTIONS(DEFINE_REDUCTION)
