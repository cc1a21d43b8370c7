#include "engine/cuda/cuda-backend.h"

#include "common/job/launch-config.h"
#include "common/util/format.h"
#include "engine/cuda/cublas.h"
#include "engine/cuda/cuda-memory.h"
#include "engine/cuda/driver-api.h"
#include "engine/cuda/gpu-timer.h"
#include "engine/cuda/roofline-ceilings.h"

#include <glib/gi18n.h>

/* A kernel must opt in to use more shared memory than this, static and dynamic together. */
#define PLAIN_SHARED_BYTES (48 << 10)

typedef struct {
    GxBackend parent;
    int device;
    GxGpuTimer *timer;
    GxCublas *cublas;
    void *streams[GX_MAX_STREAMS + 1]; /* the first, the default one, stays NULL */
    void *events[GX_MAX_EVENTS];       /* created when first needed */
    GxCeilings ceilings;               /* zeros until measured */
} Cuda;

typedef struct {
    void *module;
    GPtrArray *kernels;
} Program;

typedef struct {
    void *function;
    int max_threads;
    int static_shared_bytes;
} Kernel;

static void close_cuda(GxBackend *backend)
{
    Cuda *self = (Cuda *)backend;
    g_clear_pointer(&self->cublas, gx_cublas_close);
    g_clear_pointer(&self->timer, gx_gpu_timer_free);
    for (guint i = 0; i < G_N_ELEMENTS(self->streams); i++)
        if (self->streams[i])
            gx_driver.cuStreamDestroy_v2(self->streams[i]);
    for (guint i = 0; i < G_N_ELEMENTS(self->events); i++)
        if (self->events[i])
            gx_driver.cuEventDestroy_v2(self->events[i]);
    gx_driver.cuDevicePrimaryCtxRelease_v2(self->device);
    g_free(self);
}

static gboolean open_stream(Cuda *self, guint stream, GError **error)
{
    return stream == 0 || self->streams[stream] ||
           GX_CU_CALL(cuStreamCreate(&self->streams[stream], 0), error);
}

static gboolean queue_copy(GxBackend *backend, void *to, const void *from, gsize bytes,
                           guint stream, GError **error)
{
    Cuda *self = (Cuda *)backend;
    return open_stream(self, stream, error) &&
           GX_CU_CALL(cuMemcpyAsync((guintptr)to, (guintptr)from, bytes, self->streams[stream]),
                      error);
}

static GxProgram *load(GxBackend *backend, GBytes *image, GError **error)
{
    Program program = {0};
    if (!GX_CU_CALL(cuModuleLoadData(&program.module, g_bytes_get_data(image, NULL)), error))
        return NULL;
    program.kernels = g_ptr_array_new_with_free_func(g_free);
    return g_memdup2(&program, sizeof program);
}

static void unload(GxBackend *backend, GxProgram *opaque)
{
    Program *program = (Program *)opaque;
    gx_driver.cuModuleUnload(program->module);
    g_ptr_array_unref(program->kernels);
    g_free(program);
}

static GxKernel *find_kernel(GxBackend *backend, GxProgram *opaque, const char *entry,
                             GError **error)
{
    Program *program = (Program *)opaque;
    Kernel kernel = {0};
    GxCuResult result = gx_driver.cuModuleGetFunction(&kernel.function, program->module, entry);
    if (result == GX_CUDA_ERROR_NOT_FOUND)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("The source has no extern \"C\" kernel “%s”."), entry);
    if (!gx_driver_check(result, error) ||
        !GX_CU_CALL(cuFuncGetAttribute(&kernel.max_threads,
                                       GX_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel.function),
                    error) ||
        !GX_CU_CALL(cuFuncGetAttribute(&kernel.static_shared_bytes,
                                       GX_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel.function),
                    error))
        return NULL;
    GxKernel *found = g_memdup2(&kernel, sizeof kernel);
    g_ptr_array_add(program->kernels, found);
    return found;
}

static void *find_symbol(GxBackend *backend, GxProgram *program, const char *name, gsize *bytes,
                         GError **error)
{
    GxCuPointer address = 0;
    GxCuResult result =
        gx_driver.cuModuleGetGlobal_v2(&address, bytes, ((Program *)program)->module, name);
    if (result == GX_CUDA_ERROR_NOT_FOUND)
        return gx_fail_null(error, GX_ERROR_FAILED, _("The source has no variable “%s”."), name);
    return gx_driver_check(result, error) ? GSIZE_TO_POINTER(address) : NULL;
}

static gboolean allow_shared_memory(const Cuda *self, const Kernel *kernel, gsize dynamic_bytes,
                                    GError **error)
{
    if (kernel->static_shared_bytes + dynamic_bytes <= PLAIN_SHARED_BYTES)
        return TRUE;
    int most =
        gx_driver_attribute(self->device, GX_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    return gx_launch_check_shared(kernel->static_shared_bytes, dynamic_bytes,
                                  MAX(most, PLAIN_SHARED_BYTES), error) &&
           GX_CU_CALL(cuFuncSetAttribute(kernel->function,
                                         GX_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                         (int)dynamic_bytes),
                      error);
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *opaque, const GxLaunch *launch,
                              GError **error)
{
    const Kernel *kernel = (Kernel *)opaque;
    double threads = gx_shape_volume(&launch->block);
    if (threads > kernel->max_threads)
        return gx_fail(
            error, GX_ERROR_FAILED,
            _("A block of %s threads is too large for this kernel: its registers, or its "
              "launch bounds, allow %s."),
            gx_format_count(threads).text, gx_format_count(kernel->max_threads).text);

    const guint64 *grid = launch->grid.n, *block = launch->block.n;
    Cuda *self = (Cuda *)backend;
    return allow_shared_memory(self, kernel, launch->shared_bytes, error) &&
           open_stream(self, launch->stream, error) &&
           GX_CU_CALL(cuLaunchKernel(kernel->function, grid[0], grid[1], grid[2], block[0],
                                     block[1], block[2], launch->shared_bytes,
                                     self->streams[launch->stream], launch->arguments, NULL),
                      error);
}

static gboolean finish(GxBackend *backend, GError **error)
{
    return GX_CU_CALL(cuCtxSynchronize(), error);
}

static gboolean time_work(GxBackend *backend, GxWorkFunc work, gpointer data, gboolean cold_cache,
                          double *ms, GError **error)
{
    return gx_gpu_timer_run(((Cuda *)backend)->timer, work, data, cold_cache, ms, error);
}

static gboolean record_event(GxBackend *backend, guint index, guint stream, GError **error)
{
    Cuda *self = (Cuda *)backend;
    return open_stream(self, stream, error) &&
           (self->events[index] || GX_CU_CALL(cuEventCreate(&self->events[index], 0), error)) &&
           GX_CU_CALL(cuEventRecord(self->events[index], self->streams[stream]), error);
}

static gboolean read_event(GxBackend *backend, guint index, double *ms, GError **error)
{
    Cuda *self = (Cuda *)backend;
    float elapsed = 0;
    GxCuResult result =
        gx_driver.cuEventElapsedTime(&elapsed, self->events[0], self->events[index]);
    *ms = elapsed;
    return gx_driver_check(result, error);
}

static GxCeilings get_ceilings(GxBackend *backend)
{
    Cuda *self = (Cuda *)backend;
    if (self->ceilings.gbytes_per_s == 0)
        self->ceilings = gx_ceilings_measure(backend, self->device);
    return self->ceilings;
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

    int device = 0;
    void *context = NULL;
    if (!gx_driver_open(error) || !GX_CU_CALL(cuDeviceGet(&device, ordinal), error) ||
        !GX_CU_CALL(cuDevicePrimaryCtxRetain(&context, device), error))
        return NULL;

    Cuda *self = g_new0(Cuda, 1);
    self->parent = (GxBackend){
        .close = close_cuda,
        .queue_copy = queue_copy,
        .load = load,
        .unload = unload,
        .find_kernel = find_kernel,
        .find_symbol = find_symbol,
        .launch = launch_kernel,
        .finish = finish,
        .time = time_work,
        .record_event = record_event,
        .read_event = read_event,
        .ceilings = get_ceilings,
        .cublas = get_cublas,
    };
    gx_cuda_add_memory_functions(&self->parent, device);
    self->device = device;
    if (GX_CU_CALL(cuCtxSetCurrent(context), error))
        self->timer = gx_gpu_timer_new(
            gx_driver_attribute(device, GX_CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE), error);
    if (!self->timer) {
        close_cuda(&self->parent);
        return NULL;
    }
    return &self->parent;
}
