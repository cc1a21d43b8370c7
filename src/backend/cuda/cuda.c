#include "backend/cuda/cuda.h"

#include "backend/cuda/cublas.h"
#include "backend/cuda/timer.h"
#include "backend/pages.h"
#include "core/error.h"
#include "core/format.h"

#include <glib/gi18n.h>

/* More dynamic shared memory than this must be asked for. */
#define PLAIN_SHARED_BYTES (48 << 10)

typedef struct {
    GxBackend parent;
    const GxDriver *driver;
    int device;
    GxTimer *timer;
    GxCublas *cublas;
} Cuda;

typedef struct {
    void *module, *function;
    int max_threads;
} Kernel;

#define DRIVER(backend) (((Cuda *)(backend))->driver)

static GxCuPointer address_of(const void *memory)
{
    return (guintptr)memory;
}

static void close_cuda(GxBackend *backend)
{
    Cuda *self = (Cuda *)backend;
    g_clear_pointer(&self->cublas, gx_cublas_close);
    g_clear_pointer(&self->timer, gx_timer_free);
    self->driver->cuDevicePrimaryCtxRelease_v2(self->device);
    g_free(self);
}

static void *allocate(GxBackend *backend, gsize bytes, GError **error)
{
    GxCuPointer address = 0;
    GxCuResult result = DRIVER(backend)->cuMemAlloc_v2(&address, bytes);
    size_t available = 0, total = 0;
    if (result == GX_CUDA_ERROR_OUT_OF_MEMORY &&
        DRIVER(backend)->cuMemGetInfo_v2(&available, &total) == 0)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("An array needs %s of device memory, but only %s of %s is free."),
                            gx_format_bytes((double)bytes).text,
                            gx_format_bytes((double)available).text,
                            gx_format_bytes((double)total).text);
    return gx_driver_check(result, error) ? GSIZE_TO_POINTER(address) : NULL;
}

static void release(GxBackend *backend, void *memory, gsize bytes)
{
    DRIVER(backend)->cuMemFree_v2(address_of(memory));
}

static void *allocate_pinned(GxBackend *backend, gsize bytes, GError **error)
{
    void *memory = NULL;
    if (!gx_pages_check_available(bytes, error))
        return NULL;
    GxCuResult result = DRIVER(backend)->cuMemHostAlloc(&memory, bytes, 0);
    if (result == GX_CUDA_ERROR_OUT_OF_MEMORY)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("The driver cannot pin %s of host memory. Choose a smaller size, or "
                              "pageable memory."),
                            gx_format_bytes((double)bytes).text);
    return gx_driver_check(result, error) ? memory : NULL;
}

static void release_pinned(GxBackend *backend, void *memory, gsize bytes)
{
    DRIVER(backend)->cuMemFreeHost(memory);
}

static gboolean copy(GxBackend *backend, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error)
{
    const GxDriver *driver = DRIVER(backend);
    if (direction == GX_COPY_UPLOAD)
        return gx_driver_check(driver->cuMemcpyHtoD_v2(address_of(to), from, bytes), error);
    if (direction == GX_COPY_DOWNLOAD)
        return gx_driver_check(driver->cuMemcpyDtoH_v2(to, address_of(from), bytes), error);
    return gx_driver_check(
        driver->cuMemcpyDtoDAsync_v2(address_of(to), address_of(from), bytes, NULL), error);
}

static gboolean fill(GxBackend *backend, void *memory, guint32 word, gsize count, GError **error)
{
    return gx_driver_check(DRIVER(backend)->cuMemsetD32_v2(address_of(memory), word, count), error);
}

static GxKernel *load(GxBackend *backend, GBytes *image, const char *entry, GError **error)
{
    const GxDriver *driver = DRIVER(backend);
    Kernel kernel = {0};
    if (!gx_driver_check(driver->cuModuleLoadData(&kernel.module, g_bytes_get_data(image, NULL)),
                         error))
        return NULL;

    GxCuResult result = driver->cuModuleGetFunction(&kernel.function, kernel.module, entry);
    if (result == 0)
        result = driver->cuFuncGetAttribute(
            &kernel.max_threads, GX_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel.function);
    if (result == 0)
        return g_memdup2(&kernel, sizeof kernel);

    driver->cuModuleUnload(kernel.module);
    if (result == GX_CUDA_ERROR_NOT_FOUND)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("The source has no extern \"C\" kernel “%s”."), entry);
    gx_driver_check(result, error);
    return NULL;
}

static void unload(GxBackend *backend, GxKernel *kernel)
{
    DRIVER(backend)->cuModuleUnload(((Kernel *)kernel)->module);
    g_free(kernel);
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *opaque, const GxLaunch *launch,
                              GError **error)
{
    const GxDriver *driver = DRIVER(backend);
    const Kernel *kernel = (Kernel *)opaque;
    double threads = gx_shape_volume(&launch->block);
    if (threads > kernel->max_threads)
        return gx_fail(
            error, GX_ERROR_FAILED,
            _("A block of %s threads is too large for this kernel: its registers, or its "
              "launch bounds, allow %s."),
            gx_format_count(threads).text, gx_format_count(kernel->max_threads).text);
    if (launch->shared_bytes > PLAIN_SHARED_BYTES &&
        !gx_driver_check(driver->cuFuncSetAttribute(
                             kernel->function, GX_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             (int)launch->shared_bytes),
                         error))
        return FALSE;

    const guint64 *grid = launch->grid.n, *block = launch->block.n;
    return gx_driver_check(
        driver->cuLaunchKernel(kernel->function, grid[0], grid[1], grid[2], block[0], block[1],
                               block[2], launch->shared_bytes, NULL, launch->arguments, NULL),
        error);
}

static gboolean finish(GxBackend *backend, GError **error)
{
    return gx_driver_check(DRIVER(backend)->cuCtxSynchronize(), error);
}

static gboolean time_work(GxBackend *backend, GxWorkFunc work, gpointer data, gboolean cold_cache,
                          double *ms, GError **error)
{
    return gx_timer_run(((Cuda *)backend)->timer, work, data, cold_cache, ms, error);
}

static GxCublas *get_cublas(GxBackend *backend, GError **error)
{
    Cuda *self = (Cuda *)backend;
    int capability =
        10 * gx_driver_attribute(self->device, GX_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
        gx_driver_attribute(self->device, GX_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (!self->cublas)
        self->cublas = gx_cublas_open(gx_driver_version(), capability, error);
    return self->cublas;
}

GxBackend *gx_cuda_open(int ordinal, GError **error)
{
    const GxDriver *driver = gx_driver_open(error);
    int device = 0;
    void *context = NULL;
    if (!driver || !gx_driver_check(driver->cuDeviceGet(&device, ordinal), error) ||
        !gx_driver_check(driver->cuDevicePrimaryCtxRetain(&context, device), error))
        return NULL;

    Cuda *self = g_new0(Cuda, 1);
    self->parent = (GxBackend){
        .close = close_cuda,
        .allocate = allocate,
        .release = release,
        .allocate_pinned = allocate_pinned,
        .release_pinned = release_pinned,
        .copy = copy,
        .fill = fill,
        .load = load,
        .unload = unload,
        .launch = launch_kernel,
        .finish = finish,
        .time = time_work,
        .cublas = get_cublas,
    };
    self->driver = driver;
    self->device = device;
    if (gx_driver_check(driver->cuCtxSetCurrent(context), error))
        self->timer = gx_timer_new(
            driver, gx_driver_attribute(device, GX_CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE), error);
    if (!self->timer) {
        close_cuda(&self->parent);
        return NULL;
    }
    return &self->parent;
}
