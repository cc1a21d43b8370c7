#include "engine/emulator/emulator.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/emulator/block-scheduler.h"
#include "engine/host/guarded-pages.h"
#include "engine/host/module-loader.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>

_Thread_local const GxBlockState *gx_watched_block;
const GxGridOutcome *gx_emulator_failure;

typedef struct {
    GxBackend parent;
    char *remark;
} Emulator;

typedef struct {
    GxModule *module;
    GPtrArray *kernels;
    char *const *constant_pages; /* the start and the end of the `__constant__` section; or NULL */
} Program;

typedef struct {
    GxProgram *program;
    GxRunThreads run;
    gboolean is_user_code;
} Kernel;

static void close_emulator(GxBackend *backend)
{
    Emulator *self = (Emulator *)backend;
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
    GxTextureObject texels = {.memory = (char *)texture->memory,
                              .pitch = texture->pitch,
                              .size = {(int)texture->width, (int)texture->height, 1},
                              .channels = (int)texture->channels,
                              .channel_bytes = sizeof(float),
                              .kind = GX_CHANNEL_FLOAT};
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

static void *find_entry(GxProgram *program, const char *prefix, const char *entry, GError **error)
{
    g_autofree char *symbol = g_strconcat(prefix, entry, NULL);
    void *function = gx_module_symbol(gx_emulator_module(program), symbol);
    return function ? function
                    : gx_fail_null(error, GX_ERROR_FAILED,
                                   _("The source has no extern \"C\" kernel “%s”."), entry);
}

GxRunThread gx_emulator_find_thread_entry(GxProgram *program, const char *entry, GError **error)
{
    return (GxRunThread)find_entry(program, "gx_run_thread_", entry, error);
}

static GxKernel *find_kernel(GxBackend *backend, GxProgram *opaque, const char *entry,
                             GError **error)
{
    Program *program = (Program *)opaque;
    Kernel kernel = {.program = opaque,
                     .run = (GxRunThreads)find_entry(opaque, "gx_run_threads_", entry, error)};
    if (!kernel.run)
        return NULL;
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

gboolean gx_emulator_check_launch(const GxLaunch *launch, GError **error)
{
    g_return_val_if_fail(gx_shape_volume(&launch->block) <= GX_SCHEDULER_MAX_THREADS, FALSE);
    return launch->shared_bytes <= GX_DYNAMIC_SHARED_BYTES ||
           gx_fail(error, GX_ERROR_FAILED,
                   _("The launch asks for %s of dynamic shared memory; a block may have %s."),
                   gx_format_bytes((double)launch->shared_bytes).text,
                   gx_format_bytes(GX_DYNAMIC_SHARED_BYTES).text);
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *opaque, const GxLaunch *launch,
                              GError **error)
{
    Emulator *self = (Emulator *)backend;
    const Kernel *kernel = (const Kernel *)opaque;
    if (!gx_emulator_check_launch(launch, error))
        return FALSE;

    const guint64 *blocks = launch->grid.n, *threads = launch->block.n;
    GxGrid grid = {.grid = {blocks[0], blocks[1], blocks[2]},
                   .block = {threads[0], threads[1], threads[2]},
                   .shared_bytes = launch->shared_bytes,
                   .arguments = launch->arguments,
                   .run = kernel->run,
                   .stops_at_broken_barrier = kernel->is_user_code};
    g_auto(GxGridOutcome) outcome = {0};
    gx_emulator_protect_constants(kernel->program, TRUE);
    gboolean is_done = gx_grid_run(&grid, &outcome);
    gx_emulator_protect_constants(kernel->program, FALSE);
    if (kernel->is_user_code && !self->remark)
        self->remark = g_steal_pointer(&outcome.remark);
    if (kernel->is_user_code && outcome.code) {
        gx_emulator_failure = &outcome;
        (void)raise(SIGTRAP);
        gx_emulator_failure = NULL;
    }
    return is_done || gx_fail(error, GX_ERROR_FAILED, "%s", outcome.message);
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
    return &self->parent;
}
