#include "backend/emulator/emulator.h"

#include "backend/emulator/scheduler.h"
#include "backend/module.h"
#include "backend/pages.h"
#include "core/error.h"
#include "core/format.h"

#include <glib/gi18n.h>
#include <omp.h>

/* Guard pages for more cores than this would use up the 65,530 mappings that Linux allows. */
#define GUARDED_CORES 16

typedef struct {
    GxBackend parent;
    int n_cores;
    GxScheduler **schedulers; /* one for each core, made when first needed */
} Emulator;

typedef struct {
    GxModule *module;
    GxRunBlock run_block;
    GxRunThread run_thread; /* NULL when the kernel never waits, and so needs no fibers */
} Kernel;

static void close_emulator(GxBackend *backend)
{
    Emulator *self = (Emulator *)backend;
    for (int i = 0; i < self->n_cores; i++)
        g_clear_pointer(&self->schedulers[i], gx_scheduler_free);
    g_free(self->schedulers);
    g_free(self);
}

static void *allocate(GxBackend *backend, gsize bytes, GError **error)
{
    return gx_pages_allocate(bytes, error);
}

static void release(GxBackend *backend, void *memory, gsize bytes)
{
    gx_pages_release(memory, bytes);
}

static gboolean copy(GxBackend *backend, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error)
{
    memcpy(to, from, bytes);
    return TRUE;
}

static gboolean fill(GxBackend *backend, void *memory, guint32 word, gsize count, GError **error)
{
    gx_pages_fill(memory, word, count);
    return TRUE;
}

static GxKernel *load(GxBackend *backend, GBytes *image, const char *entry, GError **error)
{
    Kernel kernel = {.module = gx_module_load(image, error)};
    if (!kernel.module)
        return NULL;
    kernel.run_block = (GxRunBlock)gx_module_symbol(kernel.module, "gx_run_block");
    if (gx_module_symbol(kernel.module, "gx_wait"))
        kernel.run_thread = (GxRunThread)gx_module_symbol(kernel.module, "gx_run_thread");
    return g_memdup2(&kernel, sizeof kernel);
}

static void unload(GxBackend *backend, GxKernel *kernel)
{
    gx_module_free(((Kernel *)kernel)->module);
    g_free(kernel);
}

static gboolean run_block(Emulator *self, const Kernel *kernel, const GxLaunch *launch,
                          guint64 index, GError **error)
{
    const guint64 *grid = launch->grid.n, *size = launch->block.n;
    GxBlockState block = {
        .block_index = {index % grid[0], index / grid[0] % grid[1], index / grid[0] / grid[1]},
        .block_size = {size[0], size[1], size[2]},
        .grid_size = {grid[0], grid[1], grid[2]},
        .arguments = launch->arguments,
    };
    if (!kernel->run_thread) {
        kernel->run_block(&block);
        return TRUE;
    }
    int core = omp_get_thread_num();
    if (!self->schedulers[core])
        self->schedulers[core] = gx_scheduler_new(core < GUARDED_CORES);
    return gx_scheduler_run(self->schedulers[core], &block, kernel->run_thread, error);
}

/* Small enough to keep the cores evenly busy, large enough that they seldom meet. */
static guint64 batch_size(const Emulator *self, guint64 blocks)
{
    return CLAMP(blocks / 16 / self->n_cores, 1, 256);
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *kernel, const GxLaunch *launch,
                              GError **error)
{
    Emulator *self = (Emulator *)backend;
    g_return_val_if_fail(gx_shape_volume(&launch->block) <= GX_SCHEDULER_MAX_THREADS, FALSE);
    if (launch->shared_bytes > GX_DYNAMIC_SHARED_BYTES)
        return gx_fail(error, GX_ERROR_FAILED,
                       _("The launch asks for %s of dynamic shared memory; a block may have %s."),
                       gx_format_bytes((double)launch->shared_bytes).text,
                       gx_format_bytes(GX_DYNAMIC_SHARED_BYTES).text);

    guint64 blocks = launch->grid.n[0] * launch->grid.n[1] * launch->grid.n[2];

    GError *failure = NULL;
#pragma omp parallel for schedule(dynamic, batch_size(self, blocks))                               \
    num_threads(self->n_cores) if (blocks > 1)
    for (guint64 index = 0; index < blocks; index++) {
        GError *own = NULL;
        if (!g_atomic_pointer_get(&failure) &&
            !run_block(self, (Kernel *)kernel, launch, index, &own) &&
            !g_atomic_pointer_compare_and_exchange(&failure, NULL, own))
            g_error_free(own);
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static gboolean finish(GxBackend *backend, GError **error)
{
    return TRUE;
}

GxBackend *gx_emulator_open(void)
{
    Emulator *self = g_new0(Emulator, 1);
    self->parent = (GxBackend){
        .close = close_emulator,
        .allocate = allocate,
        .release = release,
        .copy = copy,
        .fill = fill,
        .load = load,
        .unload = unload,
        .launch = launch_kernel,
        .finish = finish,
    };
    self->n_cores = omp_get_max_threads();
    self->schedulers = g_new0(GxScheduler *, self->n_cores);
    return &self->parent;
}
