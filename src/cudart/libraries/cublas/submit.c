#include "cudart/libraries/cublas/submit.h"

#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/libraries/cublas/elements.h"
#include "cudart/libraries/cublas/fortran.h"

#include <glib/gi18n.h>

static void check_options(GxBlasCall *blas)
{
    for (const GxBlasParameter *parameter = blas->routine->parameters; parameter->kind;
         parameter++) {
        const char *letters = gx_blas_option_letters(parameter->kind);
        if (letters && *(guint *)gx_blas_call_member(blas, parameter) >= strlen(letters))
            gx_blas_call_refuse(blas, CUBLAS_STATUS_INVALID_VALUE,
                                _("“%s” has a value that this function does not allow."),
                                parameter->name);
    }
}

static void describe(GxBlasCall *blas)
{
    blas->scalar_type = blas->routine->type;
    blas->compute = gx_fortran_compute;
    check_options(blas);
    gx_blas_call_require(blas, "m", blas->m, 0);
    gx_blas_call_require(blas, "k", blas->k, 0);
    gx_blas_call_require(blas, "kl", blas->kl, 0);
    gx_blas_call_require(blas, "ku", blas->ku, 0);
    gx_blas_call_require(blas, "batchCount", blas->batchCount, 0);
    blas->routine->describe(blas);
    gx_blas_call_require(blas, "n", blas->n, 0);

    cudaDataType type = blas->scalar_type;
    blas->computation.flops = blas->products * (gx_blas_type_is_complex(type) ? 8 : 2);
    if (type == CUDA_R_64F || type == CUDA_C_64F)
        blas->computation.flags |= GX_WORK_IS_DOUBLE;
}

/* Takes the arguments that the pointer mode is about. Sets `waits` if the host must have the work's
 * result when the call returns. Returns FALSE if it has reported a finding. */
static gboolean take_scalars(const GxCall *call, GxBlasCall *blas, gboolean *waits)
{
    int n_scalars = 0;
    for (const GxBlasParameter *parameter = blas->routine->parameters; parameter->kind;
         parameter++) {
        if (parameter->kind < GX_BLAS_SCALAR || parameter->kind == GX_BLAS_ARRAY)
            continue;
        const void *pointer = *(void **)gx_blas_call_member(blas, parameter);
        gsize bytes =
            parameter->bytes > 1 ? parameter->bytes : gx_blas_type_bytes(blas->scalar_type);
        if (!pointer)
            gx_blas_call_refuse(blas, CUBLAS_STATUS_INVALID_VALUE,
                                _("“%s” is NULL, but it must be the address of a number."),
                                parameter->name);
        else if (!blas->has_scalars_on_host)
            gx_blas_call_add_array(blas, parameter->name, bytes);
        else if (!gx_computation_check_host_pointer(
                     call, parameter->name, pointer,
                     _("Pass the address of a host variable, or first call cublasSetPointerMode() "
                       "with CUBLAS_POINTER_MODE_DEVICE.")))
            return FALSE;
        else if (parameter->kind == GX_BLAS_SCALAR)
            memcpy(blas->scalars[n_scalars++], pointer, bytes);
        else
            *waits = TRUE;
    }
    return TRUE;
}

/* Only matrix products have an `Atype`, which is otherwise that of floats. */
static gboolean would_use_tensor_cores(const GxBlasContext *context, const GxBlasCall *blas)
{
    int capability = gx_device_capability(gx_session.device);
    if (blas->Atype == CUDA_R_16F || blas->Atype == CUDA_R_16BF || blas->Atype == CUDA_R_8I)
        return capability >= 70;
    gboolean allows_fewer_digits = context->math_mode & CUBLAS_TENSOR_OP_MATH ||
                                   blas->computeType >= CUBLAS_COMPUTE_32F_FAST_16F;
    return capability >= 80 && blas->k > 0 && blas->scalar_type == CUDA_R_32F &&
           allows_fewer_digits;
}

static void compute(GxComputation *computation, GxComputationRun *run)
{
    GxBlasCall *blas = (GxBlasCall *)computation;
    int n_scalars = 0;
    for (const GxBlasParameter *parameter = blas->routine->parameters; parameter->kind; parameter++)
        if (blas->has_scalars_on_host && parameter->kind == GX_BLAS_SCALAR)
            *(void **)gx_blas_call_member(blas, parameter) = blas->scalars[n_scalars++];
    blas->compute(blas, run);
}

cublasStatus_t gx_blas_submit(GxCall *call, const GxBlasContext *context, GxBlasCall *blas)
{
    if (!context)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    blas->computation.compute = compute;
    blas->has_scalars_on_host = context->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    describe(blas);
    gboolean waits = FALSE;
    if (!blas->problem && !take_scalars(call, blas, &waits))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (blas->problem) {
        /* Translators: a function, its status, and a sentence that says why. */
        gx_report_remark(call->site, _("%1$s() does nothing, and returns %2$s. %3$s"), call->name,
                         cublasGetStatusName(blas->status), blas->problem);
        return blas->status;
    }
    if (would_use_tensor_cores(context, blas))
        gx_report_remark(call->site,
                         _("The card would run %s() on its tensor cores. The emulator’s time is "
                           "estimated without them, so it can be many times too long. Its result "
                           "can have smaller rounding errors."),
                         call->name);
    gboolean is_done =
        gx_computation_submit(call, context->stream, &blas->computation, sizeof *blas) &&
        (!waits || gx_stream_synchronize(call, context->stream) == cudaSuccess);
    return is_done ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
