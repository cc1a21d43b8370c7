#include "engine/emulator/emulator.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/emulator/block-scheduler.h"
#include "engine/host/guarded-pages.h"
#include "engine/host/module-loader.h"

#include <glib/gi18n.h>
#include <omp.h>
#include <sys/mman.h>

/* Only this many cores get guard pages under their fibers' stacks. More would use up the 65,530
 * mappings that Linux allows. */
#define GUARDED_CORES 16

typedef struct {
    GxBackend parent;
    int n_cores;
    GxScheduler **schedulers; /* one for each core, made when first needed */
    char *remark;
} Emulator;

typedef struct {
    GxModule *module;
    GPtrArray *kernels;
    char *const *constant_pages; /* the start and the end of the `__constant__` section; or NULL */
} Program;

typedef struct {
    GxProgram *program;
    GxRunBlock run_block;
    GxRunThread run_thread; /* NULL when the kernel never waits, and so needs no fibers */
    gboolean is_user_code;
} Kernel;

static void close_emulator(GxBackend *backend)
{
    Emulator *self = (Emulator *)backend;
    for (int i = 0; i < self->n_cores; i++)
        g_clear_pointer(&self->schedulers[i], gx_scheduler_free);
    g_free(self->schedulers);
    g_free(self->remark);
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

static gboolean queue_copy(GxBackend *backend, void *to, const void *from, gsize bytes,
                           guint stream, GError **error)
{
    return copy(backend, to, from, bytes, GX_COPY_ON_DEVICE, error);
}

static guint64 bind_texture(GxBackend *backend, const GxTexture *texture, GError **error)
{
    GxTextureObject texels = {.memory = texture->memory,
                              .pitch = texture->pitch,
                              .width = (int)texture->width,
                              .height = (int)texture->height,
                              .texel_bytes = texture->channels * sizeof(float)};
    return (guintptr)g_memdup2(&texels, sizeof texels);
}

static void release_texture(GxBackend *backend, guint64 texture)
{
    g_free(GSIZE_TO_POINTER(texture));
}

static GxProgram *load(GxBackend *backend, GBytes *image, GError **error)
{
    Program program = {.module = gx_module_load(image, error)};
    if (!program.module)
        return NULL;
    program.kernels = g_ptr_array_new_with_free_func(g_free);
    program.constant_pages = gx_module_symbol(program.module, "gx_constant_pages");
    return g_memdup2(&program, sizeof program);
}

GxModule *gx_emulator_module(GxProgram *program)
{
    return ((Program *)program)->module;
}

void gx_emulator_protect_constants(GxProgram *program, gboolean is_read_only)
{
    char *const *pages = ((Program *)program)->constant_pages;
    if (pages)
        mprotect(pages[0], pages[1] - pages[0], is_read_only ? PROT_READ : PROT_READ | PROT_WRITE);
}

static void unload(GxBackend *backend, GxProgram *opaque)
{
    Program *program = (Program *)opaque;
    gx_module_free(program->module);
    g_ptr_array_unref(program->kernels);
    g_free(program);
}

static GxKernel *find_kernel(GxBackend *backend, GxProgram *opaque, const char *entry,
                             GError **error)
{
    Program *program = (Program *)opaque;
    g_autofree char *block = g_strconcat("gx_run_block_", entry, NULL);
    g_autofree char *thread = g_strconcat("gx_run_thread_", entry, NULL);
    Kernel kernel = {.program = opaque,
                     .run_block = (GxRunBlock)gx_module_symbol(program->module, block)};
    if (!kernel.run_block)
        return gx_fail_null(error, GX_ERROR_FAILED,
                            _("The source has no extern \"C\" kernel “%s”."), entry);
    if (gx_module_symbol(program->module, "gx_wait"))
        kernel.run_thread = (GxRunThread)gx_module_symbol(program->module, thread);
    kernel.is_user_code = gx_module_symbol(program->module, "gx_failed_assertion") != NULL;
    GxKernel *found = g_memdup2(&kernel, sizeof kernel);
    g_ptr_array_add(program->kernels, found);
    return found;
}

static void *find_symbol(GxBackend *backend, GxProgram *program, const char *name, gsize *bytes,
                         GError **error)
{
    GxModule *module = ((Program *)program)->module;
    const GxVariable *exported = gx_module_symbol(module, gx_text("gx_variable_%s", name).text);
    if (exported)
        *bytes = exported->bytes;
    void *variable = exported ? exported->address : gx_module_variable(module, name, bytes);
    if (!variable)
        return gx_fail_null(error, GX_ERROR_FAILED, _("The source has no variable “%s”."), name);
    return variable;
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
    int core = omp_get_thread_num();
    if (kernel->run_thread && !self->schedulers[core])
        self->schedulers[core] = gx_scheduler_new(core < GUARDED_CORES);

    gboolean ran = TRUE;
    gx_current_block.block = &block;
    if (kernel->run_thread)
        ran = gx_scheduler_run(self->schedulers[core], &block, kernel->run_thread,
                               kernel->is_user_code ? &self->remark : NULL, error);
    else
        kernel->run_block(&block);
    gx_current_block.block = NULL;
    return ran;
}

/* Returns how many blocks a core takes at a time: few enough to keep the cores evenly busy, and
 * enough that they seldom contend for the next batch. */
static guint64 batch_size(const Emulator *self, guint64 blocks)
{
    return CLAMP(blocks / 16 / self->n_cores, 1, 256);
}

gboolean gx_emulator_check_launch(const GxLaunch *launch, GError **error)
{
    g_return_val_if_fail(gx_shape_volume(&launch->block) <= GX_SCHEDULER_MAX_THREADS, FALSE);
    return launch->shared_bytes <= GX_DYNAMIC_SHARED_BYTES ||
           gx_fail(error, GX_ERROR_FAILED,
                   _("The launch asks for %s of dynamic shared memory; a block may have %s."),
                   gx_format_bytes((double)launch->shared_bytes).text,
                   gx_format_bytes(GX_DYNAMIC_SHARED_BYTES).text);
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *kernel, const GxLaunch *launch,
                              GError **error)
{
    Emulator *self = (Emulator *)backend;
    if (!gx_emulator_check_launch(launch, error))
        return FALSE;

    guint64 blocks = launch->grid.n[0] * launch->grid.n[1] * launch->grid.n[2];

    GError *failure = NULL;
    gx_emulator_protect_constants(((Kernel *)kernel)->program, TRUE);
#pragma omp parallel for schedule(dynamic, batch_size(self, blocks))                               \
    num_threads(self->n_cores) if (blocks > 1)
    for (guint64 index = 0; index < blocks; index++) {
        GError *cause = NULL;
        if (!g_atomic_pointer_get(&failure) &&
            !run_block(self, (Kernel *)kernel, launch, index, &cause) &&
            !g_atomic_pointer_compare_and_exchange(&failure, NULL, cause))
            g_error_free(cause);
    }
    gx_emulator_protect_constants(((Kernel *)kernel)->program, FALSE);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static gboolean finish(GxBackend *backend, GError **error)
{
    return TRUE;
}

static char *take_remark(GxBackend *backend)
{
    return g_steal_pointer(&((Emulator *)backend)->remark);
}

GxBackend *gx_emulator_open(void)
{
    Emulator *self = g_new0(Emulator, 1);
    self->parent = (GxBackend){
        .close = close_emulator,
        .allocate = allocate,
        .release = release,
        .copy = copy,
        .queue_copy = queue_copy,
        .fill = fill,
        .bind_texture = bind_texture,
        .release_texture = release_texture,
        .load = load,
        .unload = unload,
        .find_kernel = find_kernel,
        .find_symbol = find_symbol,
        .launch = launch_kernel,
        .finish = finish,
        .take_remark = take_remark,
    };
    self->n_cores = omp_get_max_threads();
    self->schedulers = g_new0(GxScheduler *, self->n_cores);
    return &self->parent;
}
