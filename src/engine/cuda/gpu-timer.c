#include "engine/cuda/gpu-timer.h"

#include "common/util/resources.h"
#include "engine/cuda/driver-api.h"

#define GATE_US 20000 /* as in gpu-timer.ptx */
#define SURELY_BLOCKING 3
#define BLOCK_THREADS 256
#define BLOCK_BYTES ((gsize)16 * BLOCK_THREADS)

struct GxGpuTimer {
    void *module, *gate, *evict;
    void *start, *end;
    int *flag; /* host memory that the gate reads */
    GxCuPointer flag_on_device;
    GxCuPointer filler; /* read to flush the L2 cache, and twice as large as that */
    guint filler_blocks;
    guint blocked_launches; /* how many launches of the gate in a row have blocked the host */
};

static GxCuResult launch_gate(GxGpuTimer *timer)
{
    return gx_driver.cuLaunchKernel(timer->gate, 1, 1, 1, 1, 1, 1, 0, NULL,
                                    (void *[]){&timer->flag_on_device}, NULL);
}

static gboolean prepare(GxGpuTimer *timer, GError **error)
{
    g_autofree char *ptx = gx_resource_text("engine/gpu-timer.ptx");
    if (!GX_CU_CALL(cuModuleLoadData(&timer->module, ptx), error) ||
        !GX_CU_CALL(cuModuleGetFunction(&timer->gate, timer->module, "gate"), error) ||
        !GX_CU_CALL(cuModuleGetFunction(&timer->evict, timer->module, "evict"), error) ||
        !GX_CU_CALL(cuEventCreate(&timer->start, 0), error) ||
        !GX_CU_CALL(cuEventCreate(&timer->end, 0), error) ||
        !GX_CU_CALL(cuMemAlloc_v2(&timer->filler, timer->filler_blocks * BLOCK_BYTES), error) ||
        !GX_CU_CALL(
            cuMemsetD32_v2(timer->filler, 0x9e3779b9, timer->filler_blocks * BLOCK_BYTES / 4),
            error) ||
        !GX_CU_CALL(
            cuMemHostAlloc((void **)&timer->flag, sizeof(int), GX_CU_MEMHOSTALLOC_DEVICEMAP),
            error) ||
        !GX_CU_CALL(cuMemHostGetDevicePointer_v2(&timer->flag_on_device, timer->flag, 0), error))
        return FALSE;

    g_atomic_int_set(timer->flag, 1);
    return gx_driver_check(launch_gate(timer), error) && GX_CU_CALL(cuCtxSynchronize(), error);
}

GxGpuTimer *gx_gpu_timer_new(gsize l2_bytes, GError **error)
{
    GxGpuTimer *timer = g_new0(GxGpuTimer, 1);
    timer->filler_blocks = 2 * l2_bytes / BLOCK_BYTES + 1;
    if (!prepare(timer, error))
        g_clear_pointer(&timer, gx_gpu_timer_free);
    return timer;
}

void gx_gpu_timer_free(GxGpuTimer *timer)
{
    if (timer->flag)
        gx_driver.cuMemFreeHost(timer->flag);
    if (timer->filler)
        gx_driver.cuMemFree_v2(timer->filler);
    if (timer->start)
        gx_driver.cuEventDestroy_v2(timer->start);
    if (timer->end)
        gx_driver.cuEventDestroy_v2(timer->end);
    if (timer->module)
        gx_driver.cuModuleUnload(timer->module);
    g_free(timer);
}

/* Launches the gate. Under a profiler or sanitizer a launch returns only when its kernel has ended,
 * so the gate would only waste time. Once that has been seen a few times in a row, it is left
 * out. */
static GxCuResult close_gate(GxGpuTimer *timer)
{
    if (timer->blocked_launches >= SURELY_BLOCKING)
        return 0;
    g_atomic_int_set(timer->flag, 0);
    gint64 start = g_get_monotonic_time();
    GxCuResult result = launch_gate(timer);
    timer->blocked_launches =
        g_get_monotonic_time() - start < GATE_US ? 0 : timer->blocked_launches + 1;
    return result;
}

gboolean gx_gpu_timer_run(GxGpuTimer *timer, GxWorkFunc work, gpointer data, gboolean cold_cache,
                          double *ms, GError **error)
{
    if (cold_cache &&
        !GX_CU_CALL(cuLaunchKernel(timer->evict, timer->filler_blocks, 1, 1, BLOCK_THREADS, 1, 1, 0,
                                   NULL, (void *[]){&timer->filler}, NULL),
                    error))
        return FALSE;

    gboolean queued = gx_driver_check(close_gate(timer), error) &&
                      GX_CU_CALL(cuEventRecord(timer->start, NULL), error) && work(data, error) &&
                      GX_CU_CALL(cuEventRecord(timer->end, NULL), error);
    g_atomic_int_set(timer->flag, 1);

    float elapsed = 0;
    gboolean timed = queued && GX_CU_CALL(cuCtxSynchronize(), error) &&
                     GX_CU_CALL(cuEventElapsedTime(&elapsed, timer->start, timer->end), error);
    *ms = elapsed;
    return timed;
}
