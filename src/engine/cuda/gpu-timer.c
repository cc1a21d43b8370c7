#include "engine/cuda/gpu-timer.h"

#include "common/util/resources.h"

#define GATE_US 20000 /* as in timer.ptx */
#define SURELY_BLOCKING 3
#define BLOCK_THREADS 256
#define BLOCK_BYTES ((gsize)16 * BLOCK_THREADS)

struct GxGpuTimer {
    const GxDriver *driver;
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
    return timer->driver->cuLaunchKernel(timer->gate, 1, 1, 1, 1, 1, 1, 0, NULL,
                                         (void *[]){&timer->flag_on_device}, NULL);
}

static gboolean prepare(GxGpuTimer *timer, GError **error)
{
    const GxDriver *driver = timer->driver;
    g_autofree char *ptx = gx_resource_text("backend/timer.ptx");
    if (!gx_driver_check(driver->cuModuleLoadData(&timer->module, ptx), error) ||
        !gx_driver_check(driver->cuModuleGetFunction(&timer->gate, timer->module, "gate"), error) ||
        !gx_driver_check(driver->cuModuleGetFunction(&timer->evict, timer->module, "evict"),
                         error) ||
        !gx_driver_check(driver->cuEventCreate(&timer->start, 0), error) ||
        !gx_driver_check(driver->cuEventCreate(&timer->end, 0), error) ||
        !gx_driver_check(driver->cuMemAlloc_v2(&timer->filler, timer->filler_blocks * BLOCK_BYTES),
                         error) ||
        !gx_driver_check(driver->cuMemsetD32_v2(timer->filler, 0x9e3779b9,
                                                timer->filler_blocks * BLOCK_BYTES / 4),
                         error) ||
        !gx_driver_check(driver->cuMemHostAlloc((void **)&timer->flag, sizeof(int),
                                                GX_CU_MEMHOSTALLOC_DEVICEMAP),
                         error) ||
        !gx_driver_check(
            driver->cuMemHostGetDevicePointer_v2(&timer->flag_on_device, timer->flag, 0), error))
        return FALSE;

    g_atomic_int_set(timer->flag, 1);
    return gx_driver_check(launch_gate(timer), error) &&
           gx_driver_check(driver->cuCtxSynchronize(), error);
}

GxGpuTimer *gx_gpu_timer_new(const GxDriver *driver, gsize l2_bytes, GError **error)
{
    GxGpuTimer *timer = g_new0(GxGpuTimer, 1);
    timer->driver = driver;
    timer->filler_blocks = 2 * l2_bytes / BLOCK_BYTES + 1;
    if (!prepare(timer, error))
        g_clear_pointer(&timer, gx_gpu_timer_free);
    return timer;
}

void gx_gpu_timer_free(GxGpuTimer *timer)
{
    const GxDriver *driver = timer->driver;
    if (timer->flag)
        driver->cuMemFreeHost(timer->flag);
    if (timer->filler)
        driver->cuMemFree_v2(timer->filler);
    if (timer->start)
        driver->cuEventDestroy_v2(timer->start);
    if (timer->end)
        driver->cuEventDestroy_v2(timer->end);
    if (timer->module)
        driver->cuModuleUnload(timer->module);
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
    const GxDriver *driver = timer->driver;
    if (cold_cache && !gx_driver_check(driver->cuLaunchKernel(timer->evict, timer->filler_blocks, 1,
                                                              1, BLOCK_THREADS, 1, 1, 0, NULL,
                                                              (void *[]){&timer->filler}, NULL),
                                       error))
        return FALSE;

    gboolean queued = gx_driver_check(close_gate(timer), error) &&
                      gx_driver_check(driver->cuEventRecord(timer->start, NULL), error) &&
                      work(data, error) &&
                      gx_driver_check(driver->cuEventRecord(timer->end, NULL), error);
    g_atomic_int_set(timer->flag, 1);

    float elapsed = 0;
    gboolean timed =
        queued && gx_driver_check(driver->cuCtxSynchronize(), error) &&
        gx_driver_check(driver->cuEventElapsedTime(&elapsed, timer->start, timer->end), error);
    *ms = elapsed;
    return timed;
}
