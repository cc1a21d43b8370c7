#include "cudart/libraries/cublas/context.h"

#include "cudart/base/findings.h"
#include "cudart/libraries/handles.h"
#include "cudart/streams/work.h"
#include "engine/cpu-libraries/openblas.h"

#include <glib/gi18n.h>

static GxHandles contexts = {.creator = "cublasCreate"};

GxBlasContext *gx_blas_context_find(const GxCall *call, cublasHandle_t handle)
{
    return gx_handles_find(&contexts, call, GPOINTER_TO_SIZE(handle));
}

gboolean gx_blas_open(const GxCall *call)
{
    g_autoptr(GError) error = NULL;
    if (gx_openblas_open(&error))
        return TRUE;
    gx_report_remark(call->site,
                     _("%1$s() fails, because the emulator needs OpenBLAS for cuBLAS. %2$s"),
                     call->name, error->message);
    return FALSE;
}

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
    GX_CALL_FROM(call, "cublasCreate", __builtin_return_address(0));
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (call.gpu->sticky_error || !gx_blas_open(&call))
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = GSIZE_TO_POINTER(gx_handles_add(&contexts, g_new0(GxBlasContext, 1)));
    return CUBLAS_STATUS_SUCCESS;
}

/* Begins a call that has a handle, and declares its `context`. */
#define CALL_WITH_CONTEXT(call, name)                                                              \
    GX_CALL_FROM(call, name, __builtin_return_address(0));                                         \
    GxBlasContext *context = gx_blas_context_find(&(call), handle);                                \
    if (!context)                                                                                  \
    return CUBLAS_STATUS_NOT_INITIALIZED

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    /* Programs commonly destroy a handle that is still NULL as they clean up. */
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    CALL_WITH_CONTEXT(call, "cublasDestroy");
    gx_handles_remove(&contexts, GPOINTER_TO_SIZE(handle));
    gx_gpu_synchronize(&call, call.gpu);
    return CUBLAS_STATUS_SUCCESS;
}

/* OpenBLAS has memory of its own. */
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t bytes)
{
    CALL_WITH_CONTEXT(call, "cublasSetWorkspace");
    return GPOINTER_TO_SIZE(workspace) % 256 ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type */
#define SETTING(name, suffix, Type, member, parameter, is_valid)                                   \
    cublasStatus_t cublasSet##name##suffix(cublasHandle_t handle, Type parameter)                  \
    {                                                                                              \
        CALL_WITH_CONTEXT(call, "cublasSet" #name);                                                \
        if (!(is_valid))                                                                           \
            return CUBLAS_STATUS_INVALID_VALUE;                                                    \
        context->member = parameter;                                                               \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t cublasGet##name##suffix(cublasHandle_t handle, Type *parameter)                 \
    {                                                                                              \
        CALL_WITH_CONTEXT(call, "cublasGet" #name);                                                \
        if (!parameter)                                                                            \
            return CUBLAS_STATUS_INVALID_VALUE;                                                    \
        *parameter = context->member;                                                              \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

SETTING(Stream, _v2, cudaStream_t, stream, stream, TRUE)
SETTING(PointerMode, _v2, cublasPointerMode_t, pointer_mode, mode,
        mode <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(AtomicsMode, , cublasAtomicsMode_t, atomics_mode, mode, mode <= CUBLAS_ATOMICS_ALLOWED)
SETTING(MathMode, , cublasMath_t, math_mode, mode,
        (mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <= CUBLAS_TF32_TENSOR_OP_MATH)

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    if (!value || type > PATCH_LEVEL)
        return CUBLAS_STATUS_INVALID_VALUE;
    *value = parts[type];
    return CUBLAS_STATUS_SUCCESS;
}

#define STATUS(status, words)                                                                      \
    [CUBLAS_STATUS_##status] = {.name = "CUBLAS_STATUS_" #status, .text = (words)}

static const struct {
    const char *name, *text;
} statuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the library was not initialized"),
    STATUS(ALLOC_FAILED, "the resource allocation failed"),
    STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
    STATUS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
    STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
    STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    STATUS(INTERNAL_ERROR, "an internal operation failed"),
    STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
    STATUS(LICENSE_ERROR, "the license check failed"),
};

static gboolean is_known(cublasStatus_t status)
{
    return (gsize)status < G_N_ELEMENTS(statuses) && statuses[status].name;
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return is_known(status) ? statuses[status].name : "unrecognized status";
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return is_known(status) ? statuses[status].text : "unrecognized status";
}
