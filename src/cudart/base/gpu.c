#include "cudart/base/gpu.h"

#include "cudart/base/session.h"
#include "engine/emulator/grid.h"

static _Thread_local int current;
static int running;

static GxGpu *create_gpus(void)
{
    GxGpu *gpus = g_new0(GxGpu, gx_session.n_gpus);
    for (int i = 0; i < gx_session.n_gpus; i++) {
        gpus[i].index = i;
        gx_gpu_reset(&gpus[i]);
    }
    return gpus;
}

GxGpu *gx_gpu(int index)
{
    static GxGpu *gpus;
    if (g_once_init_enter(&gpus))
        g_once_init_leave(&gpus, create_gpus());
    return index >= 0 && index < gx_session.n_gpus ? &gpus[index] : NULL;
}

GxGpu *gx_gpu_current(void)
{
    return gx_gpu(gx_grid_locate(NULL) ? running : current);
}

void gx_gpu_set_current(const GxGpu *gpu)
{
    current = gpu->index;
}

void gx_gpu_set_running(const GxGpu *gpu)
{
    running = gpu->index;
}

void gx_gpu_reset(GxGpu *gpu)
{
    /* The buffer for printf has 64 KiB for each SM, and at least 1 MiB. */
    size_t printf_bytes = (size_t)MAX(gx_session.device->sm_count, 16) << 16;
    *gpu = (GxGpu){.index = gpu->index,
                   .limits = {[cudaLimitStackSize] = 1024,
                              [cudaLimitPrintfFifoSize] = printf_bytes,
                              [cudaLimitMallocHeapSize] = 8 << 20,
                              [cudaLimitDevRuntimeSyncDepth] = 2,
                              [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                              [cudaLimitMaxL2FetchGranularity] = 64}};
}
