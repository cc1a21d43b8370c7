#include "cudart/launch/launch.h"

#include "cudart/base/findings.h"
#include "cudart/clock/call-log.h"
#include "cudart/inspect/snapshot.h"
#include "cudart/launch/device-assert.h"
#include "cudart/launch/device-printf.h"
#include "cudart/launch/kernel-info.h"
#include "cudart/launch/repeat.h"
#include "cudart/memory/kernel-memory.h"
#include "cudart/streams/child-work.h"
#include "engine/emulator/grid.h"

#include <string.h>

static GxShape shape_of(const unsigned extents[3])
{
    return (GxShape){3, {extents[0], extents[1], extents[2]}};
}

/* Returns the offset of a parameter's value, which lies at or after `end`. */
static gsize align_parameter(gsize end, const GxCudaParameter *parameter)
{
    return (end + parameter->alignment - 1) / parameter->alignment * parameter->alignment;
}

void gx_cuda_launch_arguments(GxCudaLaunch *launch, void **arguments)
{
    gsize end = sizeof *launch;
    for (unsigned i = 0; i < launch->kernel->n_parameters; i++) {
        const GxCudaParameter *parameter = &launch->kernel->parameters[i];
        gsize offset = align_parameter(end, parameter);
        arguments[i] = (char *)launch + offset;
        end = offset + parameter->size;
    }
}

/* Reports what went wrong in a grid, and returns the sticky error if a GPU would have one. */
static cudaError_t report_failure(const GxWorkRun *run, const GxCudaKernel *kernel,
                                  const GxGridOutcome *outcome)
{
    if (outcome->status == GX_GRID_ENDED)
        return gx_device_assert_report(kernel) ? cudaErrorAssert : cudaErrorLaunchFailure;
    GxCallSite site = outcome->code ? gx_call_site_of_fault(outcome->code) : run->site;
    if (outcome->status == GX_GRID_NO_MEMORY)
        gx_report_remark(run->site, "%s", outcome->message);
    else
        gx_report_finding(GX_FINDING_DIVERGENT_BARRIER, site.file ? site : run->site, "%s",
                          outcome->message);
    return outcome->status == GX_GRID_BROKEN_BARRIER ? cudaSuccess : cudaErrorLaunchFailure;
}

static cudaError_t run_grid(const GxWorkRun *run, const GxCudaLaunch *launch, void **arguments)
{
    const GxCudaConfiguration *configuration = &launch->configuration;
    GxGrid grid = {.shared_bytes = configuration->shared_bytes,
                   .arguments = arguments,
                   .run = launch->kernel->run,
                   .is_cooperative = launch->is_cooperative,
                   .is_nested = run->is_awaited};
    memcpy(grid.grid, configuration->grid, sizeof grid.grid);
    memcpy(grid.block, configuration->block, sizeof grid.block);

    g_auto(GxGridOutcome) outcome = {0};
    gx_device_printf_begin(run, launch->kernel, configuration);
    gboolean is_done = gx_grid_run(&grid, &outcome);
    gx_device_printf_end();
    return is_done ? cudaSuccess : report_failure(run, launch->kernel, &outcome);
}

static cudaError_t run_with_memory(const GxWorkRun *run, const GxCudaLaunch *launch,
                                   const GxKernelMemory *memory)
{
    GxRepeat *repeat = gx_repeat_begin(memory, &launch->configuration, launch->is_cooperative);
    gx_kernel_memory_begin(memory);
    gx_gpu_set_running(run->stream->gpu);
    gx_child_work_begin(run);
    gint64 start = g_get_monotonic_time();
    cudaError_t error = gx_child_work_end(
        gx_repeat_copy_result(repeat) ? cudaSuccess : run_grid(run, launch, memory->arguments));
    gint64 microseconds = g_get_monotonic_time() - start;
    cudaError_t fault = gx_kernel_memory_end();
    gx_repeat_end(repeat, microseconds, !gx_grid_take_was_located() && !fault && !error);
    return fault ? fault : error;
}

static cudaError_t run_from_host(const GxWorkRun *run, const GxCudaLaunch *launch, void **arguments)
{
    const GxCudaKernel *kernel = launch->kernel;
    GxGpu *gpu = run->stream->gpu;
    GxLoggedWork logged = {.kind = GX_WORK_KERNEL,
                           .name = kernel->name,
                           .grid = shape_of(launch->configuration.grid),
                           .block = shape_of(launch->configuration.block)};
    GxSnapshotLaunch snapshot = {.kernel = kernel,
                                 .grid = logged.grid,
                                 .block = logged.block,
                                 .shared_bytes = launch->configuration.shared_bytes,
                                 .static_shared_bytes =
                                     (gsize)gx_kernel_info(kernel, gpu)->static_shared_bytes,
                                 .arguments = arguments,
                                 .site = run->site,
                                 .is_cooperative = launch->is_cooperative};

    double n_threads = gx_shape_volume(&logged.grid) * gx_shape_volume(&logged.block);
    GxKernelMemory memory = {.kernel = kernel,
                             .arguments = arguments,
                             .site = run->site,
                             .device = gpu->index,
                             .n_threads = (guint64)MIN(n_threads, (double)G_MAXINT64),
                             .work = run->id};
    gx_kernel_memory_migrate(&memory);
    logged.snapshot = gx_snapshot_before_launch(&snapshot, &logged.bytes);
    gx_call_log_work(run->stream->logged, &logged);
    cudaError_t error = run_with_memory(run, launch, &memory);
    gx_call_log_work_done();
    gx_snapshot_after_launch();
    return error;
}

static cudaError_t run_launch(const GxWorkRun *run, void *data)
{
    GxCudaLaunch *launch = data;
    void **arguments = g_newa(void *, launch->kernel->n_parameters + 1);
    gx_cuda_launch_arguments(launch, arguments);
    return run->is_from_kernel ? run_grid(run, launch, arguments)
                               : run_from_host(run, launch, arguments);
}

cudaError_t gx_cuda_launch_submit(GxCall *call, const GxCudaLaunch *launch, void **arguments)
{
    const GxCudaKernel *kernel = launch->kernel;
    gsize size = sizeof *launch;
    for (unsigned i = 0; i < kernel->n_parameters; i++)
        size = align_parameter(size, &kernel->parameters[i]) + kernel->parameters[i].size;
    char *buffer = g_alloca(size + GX_WORK_ALIGNMENT);
    GxCudaLaunch *data = (GxCudaLaunch *)(buffer + -(guintptr)buffer % GX_WORK_ALIGNMENT);
    *data = *launch;

    for (gsize i = 0, end = sizeof *launch; i < kernel->n_parameters; i++) {
        gsize offset = align_parameter(end, &kernel->parameters[i]);
        memcpy((char *)data + offset, arguments[i], kernel->parameters[i].size);
        end = offset + kernel->parameters[i].size;
    }
    GxWork work = {.kind = cudaGraphNodeTypeKernel, .run = run_launch, .data = data, .size = size};
    return gx_stream_submit(call, launch->configuration.stream, &work);
}

GxCudaLaunch *gx_cuda_launch_of_work(const GxWork *work)
{
    return work->run == run_launch ? work->data : NULL;
}

cudaError_t gx_cuda_launch_wait_for_children(void)
{
    GString *output = g_string_new(NULL);
    cudaError_t error =
        gx_child_work_wait(gx_device_printf_divert, gx_device_printf_restore, output);
    gx_device_printf_add(output);
    if (error && error != cudaErrorSyncDepthExceeded)
        gx_grid_end();
    return error;
}
