#include "cudart/launch/launch-check.h"

#include "common/util/format.h"
#include "cudart/base/session.h"
#include "cudart/launch/kernel-info.h"

#include <glib/gi18n.h>

static double volume(const unsigned extents[3])
{
    return (double)extents[0] * extents[1] * extents[2];
}

/* Each of the check functions returns NULL, or the reason for refusing. */

static char *check_block(const unsigned block[3], const GxKernelInfo *info)
{
    const GxDevice *device = gx_session.device;
    GxText threads = gx_format_count(volume(block));
    if (volume(block) == 0)
        return g_strdup(_("Its blocks have no threads. Each dimension must be at least 1."));
    if (volume(block) > (double)device->max_threads_per_block)
        return g_strdup_printf(_("Each block has %s threads, and this GPU allows %s. Use smaller "
                                 "blocks, and more of them."),
                               threads.text,
                               gx_format_count((double)device->max_threads_per_block).text);
    if (volume(block) > (double)info->max_threads)
        return g_strdup_printf(_("Each block has %s threads, and the kernel’s __launch_bounds__ "
                                 "allows %s. Use smaller blocks, or raise that bound."),
                               threads.text, gx_format_count((double)info->max_threads).text);
    for (guint axis = 0; axis < 3; axis++)
        if (block[axis] > gx_shape_at(&device->max_block, axis))
            return g_strdup_printf(
                _("A block’s size in %c is %s, and this GPU allows %s. Put more of the threads in "
                  "x."),
                "xyz"[axis], gx_format_count(block[axis]).text,
                gx_format_count((double)gx_shape_at(&device->max_block, axis)).text);
    return NULL;
}

static char *check_grid(const unsigned grid[3])
{
    const GxShape *max_grid = &gx_session.device->max_grid;
    if (volume(grid) == 0)
        return g_strdup(_("Its grid has no blocks. Round up when you compute their number: "
                          "(n + threads - 1) / threads."));
    for (guint axis = 0; axis < 3; axis++)
        if (grid[axis] > gx_shape_at(max_grid, axis))
            return g_strdup_printf(_("The grid’s size in %c is %s, and this GPU allows %s. Use "
                                     "fewer blocks, and let each thread do more of the work."),
                                   "xyz"[axis], gx_format_count(grid[axis]).text,
                                   gx_format_count((double)gx_shape_at(max_grid, axis)).text);
    return NULL;
}

static char *check_shared_memory(gsize bytes, const GxKernelInfo *info)
{
    if (bytes <= (gsize)info->max_dynamic_shared_bytes)
        return NULL;
    double total = (double)bytes + (double)info->static_shared_bytes;
    double most = (double)gx_device_max_shared_bytes(gx_session.device);
    if (total > most)
        return g_strdup_printf(_("Each block needs %s bytes of shared memory, and this GPU allows "
                                 "at most %s. Use less shared memory in each block."),
                               gx_format_count(total).text, gx_format_count(most).text);
    return g_strdup_printf(_("Each block asks for %s bytes of dynamic shared memory, and the "
                             "kernel’s limit is %s. Raise the limit first, with "
                             "cudaFuncSetAttribute and "
                             "cudaFuncAttributeMaxDynamicSharedMemorySize."),
                           gx_format_count((double)bytes).text,
                           gx_format_count((double)info->max_dynamic_shared_bytes).text);
}

static char *check_cooperative(const GxCudaConfiguration *configuration, const GxKernelInfo *info)
{
    double most = (double)(gx_session.device->sm_count *
                           gx_kernel_blocks_per_sm(info, (gint64)volume(configuration->block),
                                                   configuration->shared_bytes));
    if (volume(configuration->grid) <= most)
        return NULL;
    return g_strdup_printf(_("All the blocks of a cooperative launch must be on the GPU at once. "
                             "This one has %s, and the GPU holds at most %s. Use fewer blocks, "
                             "with a grid-stride loop."),
                           gx_format_count(volume(configuration->grid)).text,
                           gx_format_count(most).text);
}

cudaError_t gx_launch_check(const GxCudaLaunch *launch, const GxStream *stream, const GxGpu *gpu,
                            char **reason)
{
    const GxCudaConfiguration *configuration = &launch->configuration;
    const GxKernelInfo *info = gx_kernel_info(launch->kernel, gpu);
    *reason = check_block(configuration->block, info);
    if (!*reason)
        *reason = check_grid(configuration->grid);
    if (!*reason)
        *reason = check_shared_memory(configuration->shared_bytes, info);
    if (*reason)
        return cudaErrorInvalidValue;

    if (stream->gpu != gpu) {
        *reason = g_strdup_printf(_("Its stream belongs to device %d, and the current device is "
                                    "%d. Call cudaSetDevice before the launch."),
                                  stream->gpu->index, gpu->index);
        return cudaErrorInvalidResourceHandle;
    }
    *reason = launch->is_cooperative ? check_cooperative(configuration, info) : NULL;
    return *reason ? cudaErrorCooperativeLaunchTooLarge : cudaSuccess;
}
