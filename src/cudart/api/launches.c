/* The calls that launch a kernel. */
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/launch/kernel-info.h"
#include "cudart/launch/launch-check.h"
#include "cudart/launch/unchecked-errors.h"

#include <glib/gi18n.h>

/* How deeply the arguments of a launch may themselves launch kernels. */
#define MAX_NESTED_LAUNCHES 16

static _Thread_local GxCudaConfiguration configurations[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned n_configurations;

/* A launch with <<<…>>> returns nothing, so the program must fetch its error. */
static cudaError_t refuse(GxCall *call, const GxCudaKernel *kernel, cudaError_t error,
                          const char *reason, gboolean returns_error)
{
    /* Translators: the last %s is one or two sentences with the reason. */
    g_autofree char *text = g_strdup_printf(_("The launch of “%s” is refused with %s, so the "
                                              "kernel does not run. %s"),
                                            kernel->name, gx_cuda_error_name(error), reason);
    if (returns_error)
        gx_report_remark(call->site, "%s", text);
    else
        gx_unchecked_error_add(error, GX_FINDING_UNCHECKED_LAUNCH, call->site, text,
                               _("The program never learns of this. Call cudaGetLastError after "
                                 "each launch, and check its result."));
    return gx_call_return_explained(call, error);
}

static cudaError_t check_and_submit(GxCall *call, const GxCudaLaunch *launch, void **arguments,
                                    gboolean returns_error)
{
    const GxStream *stream = gx_stream_find(call, launch->configuration.stream);
    if (!stream)
        return call->error;
    g_autofree char *reason = NULL;
    cudaError_t error = gx_launch_check(launch, stream, call->gpu, &reason);
    /* The runtime that kernels call has kept the older code. */
    if (error == cudaErrorInvalidValue && call->in_kernel)
        error = cudaErrorInvalidConfiguration;
    return error ? refuse(call, launch->kernel, error, reason, returns_error)
                 : gx_cuda_launch_submit(call, launch, arguments);
}

void gx_cuda_configure(const GxCudaConfiguration *configuration)
{
    configurations[n_configurations++ % MAX_NESTED_LAUNCHES] = *configuration;
}

void gx_cuda_launch(const GxCudaKernel *kernel, void **arguments, const void *caller)
{
    GX_CALL_FROM(call, "cudaLaunchKernel", caller);
    if (n_configurations == 0) {
        refuse(&call, kernel, cudaErrorMissingConfiguration,
               _("It is called like an ordinary function. Write <<<blocks, threads>>> after the "
                 "kernel’s name."),
               FALSE);
        return;
    }
    GxCudaLaunch launch = {.kernel = kernel,
                           .configuration =
                               configurations[--n_configurations % MAX_NESTED_LAUNCHES]};
    if (!gx_call_return(&call, call.gpu->sticky_error))
        check_and_submit(&call, &launch, arguments, FALSE);
}

static cudaError_t launch_function(GxCall *call, const cudaLaunchConfig_t *config,
                                   gboolean is_cooperative, const void *function, void **arguments)
{
    dim3 grid = config->gridDim, block = config->blockDim;
    GxCudaLaunch launch = {.kernel = gx_kernel_of_function(function),
                           .configuration = {.grid = {grid.x, grid.y, grid.z},
                                             .block = {block.x, block.y, block.z},
                                             .shared_bytes = config->dynamicSmemBytes,
                                             .stream = config->stream},
                           .is_cooperative = is_cooperative};
    if (!launch.kernel)
        return gx_call_return(call, cudaErrorInvalidDeviceFunction);
    if (!arguments && launch.kernel->n_parameters > 0)
        return gx_call_return(call, cudaErrorInvalidValue);
    return check_and_submit(call, &launch, arguments, TRUE);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    cudaLaunchConfig_t config = {
        .gridDim = grid, .blockDim = block, .dynamicSmemBytes = sharedBytes, .stream = stream};
    return launch_function(&call, &config, FALSE, kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    cudaLaunchConfig_t config = {
        .gridDim = grid, .blockDim = block, .dynamicSmemBytes = sharedBytes, .stream = stream};
    return launch_function(&call, &config, TRUE, kernel, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments)
{
    GX_GPU_CALL(call);
    if (!config || (config->numAttrs > 0 && !config->attrs))
        return gx_call_return(&call, cudaErrorInvalidValue);
    /* The other attributes are hints. */
    gboolean is_cooperative = FALSE;
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (config->attrs[i].id == cudaLaunchAttributeCooperative)
            is_cooperative = config->attrs[i].val.cooperative != 0;
    return launch_function(&call, config, is_cooperative, kernel, arguments);
}
