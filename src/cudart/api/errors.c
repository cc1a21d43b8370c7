/* The calls for errors and versions. */
#include "cudart/base/call.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/launch/unchecked-errors.h"

static cudaError_t fetch_last_error(const GxCall *call)
{
    cudaError_t error = call->gpu->sticky_error ? call->gpu->sticky_error : *gx_last_error();
    if (error)
        gx_unchecked_error_fetched(error);
    return error;
}

cudaError_t cudaGetLastError(void)
{
    GX_CALL(call);
    cudaError_t error = fetch_last_error(&call);
    *gx_last_error() = cudaSuccess;
    return error;
}

cudaError_t cudaPeekAtLastError(void)
{
    GX_CALL(call);
    return fetch_last_error(&call);
}

/* A program that asks for the name or the text of a sticky error has seen it. */
static void note_description(cudaError_t error)
{
    if (error && error == gx_gpu_current()->sticky_error)
        gx_unchecked_error_fetched(error);
}

const char *cudaGetErrorName(cudaError_t error)
{
    note_description(error);
    return gx_cuda_error_name(error);
}

const char *cudaGetErrorString(cudaError_t error)
{
    note_description(error);
    return gx_cuda_error_text(error);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    GX_CALL(call);
    return GX_CALL_RESULT(&call, version, CUDART_VERSION);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    GX_CALL(call);
    return cudaRuntimeGetVersion(version);
}
