#include "engine/counter/counter.h"

#include "common/util/for-each.h"
#include "engine/counter/launch-sampling.h"
#include "engine/emulator/emulator.h"
#include "engine/emulator/kernel-compiler.h"

#include <glib/gi18n.h>
#include <math.h>

/* Up to this many launches of one kernel and shape are all counted, since they may be the stages of
 * a scan or a transform. More are taken for equal steps in time, and only a few are counted. */
#define MAX_STAGES 32
#define COUNTED_STEPS 3

/* The launches that have the same kernel and shape. */
typedef struct {
    const GxCountedKernel *kernel;
    GxShape grid, block;
    gsize shared_bytes;
    gint64 count, done;
    gint64 latest; /* the last that was counted: an index into the workload's launches */
} Series;

struct GxCounter {
    GxBackend parent;
    GxBackend *emulator;      /* loads the module */
    GxInspection *inspection; /* only holds the memory map's list of arrays */
    GxMemoryMap *memory;
    GxCountedKernel common; /* what the module's kernels have in common */
    gsize static_shared_bytes;
    GPtrArray *kernels;
    GArray *series;
    gint64 most_stages; /* a series of up to this many launches is counted in full */
    double counted_launches;
    GxWorkload *workload; /* NULL until the counting starts */
};

static void close_counter(GxBackend *backend)
{
    GxCounter *self = (GxCounter *)backend;
    self->emulator->close(self->emulator);
    gx_memory_map_free(self->memory);
    gx_inspection_unref(self->inspection);
    g_ptr_array_unref(self->kernels);
    g_array_unref(self->series);
    g_clear_pointer(&self->workload, gx_workload_free);
    g_free(self);
}

static void *allocate(GxBackend *backend, gsize bytes, GError **error)
{
    return gx_memory_map_allocate_table(((GxCounter *)backend)->memory, bytes, error);
}

/* The regions last as long as the counter. */
static void release(GxBackend *backend, void *memory, gsize bytes)
{
}

static gboolean copy(GxBackend *backend, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error)
{
    gx_memory_map_copy(((GxCounter *)backend)->memory, to, from, bytes);
    return TRUE;
}

static gboolean queue_copy(GxBackend *backend, void *to, const void *from, gsize bytes,
                           guint stream, GError **error)
{
    GxCounter *self = (GxCounter *)backend;
    if (!self->workload)
        return TRUE;
    GxWorkloadStepKind kind = !gx_memory_map_find(self->memory, (guintptr)from) ? GX_STEP_UPLOAD
                              : gx_memory_map_find(self->memory, (guintptr)to) ? GX_STEP_DEVICE_COPY
                                                                               : GX_STEP_DOWNLOAD;
    gx_workload_add_step(
        self->workload,
        (GxWorkloadStep){.kind = kind, .stream = stream, .times = 1, .bytes = (double)bytes});
    gx_memory_map_copy(self->memory, to, from, bytes);
    return TRUE;
}

/* Only filling with zeros is supported. */
static gboolean fill(GxBackend *backend, void *memory, guint32 word, gsize count, GError **error)
{
    GxCounter *self = (GxCounter *)backend;
    g_return_val_if_fail(word == 0, FALSE);
    if (!self->workload)
        return TRUE;
    gx_workload_add_step(
        self->workload,
        (GxWorkloadStep){.kind = GX_STEP_CLEAR, .times = 1, .bytes = 4 * (double)count});
    gx_memory_map_clear(self->memory, memory, 4 * count);
    return TRUE;
}

static void unload(GxBackend *backend, GxProgram *program)
{
    GxCounter *self = (GxCounter *)backend;
    g_clear_pointer(&self->common.code, gx_counted_code_free);
    self->emulator->unload(self->emulator, program);
}

static GxProgram *load(GxBackend *backend, GBytes *image, GError **error)
{
    GxCounter *self = (GxCounter *)backend;
    GxProgram *program = self->emulator->load(self->emulator, image, error);
    if (!program)
        return NULL;
    GxModule *module = gx_emulator_module(program);
    GxCountedModule *hooks = gx_module_symbol(module, "gx_counted_module");
    /* Looking this up gives the thread its shared memory. */
    gx_module_symbol(module, "gx_dynamic_shared");
    self->static_shared_bytes = gx_emulator_static_shared_bytes(image);
    self->common =
        (GxCountedKernel){.hooks = hooks,
                          .code = gx_counted_code_new(hooks->listing, hooks->source_traits),
                          .layout = gx_module_layout(module),
                          .memory = self->memory,
                          .can_wait = gx_module_symbol(module, "gx_wait") != NULL};
    if ((unsigned long)self->common.code->gimple->n_hooks == hooks->n_hooks)
        return program;
    unload(backend, program);
    return gx_fail_null(error, GX_ERROR_UNAVAILABLE,
                        _("The code that g++ made of the kernel does not match its listing."));
}

static GxKernel *find_kernel(GxBackend *backend, GxProgram *program, const char *entry,
                             GError **error)
{
    GxCounter *self = (GxCounter *)backend;
    g_autofree char *symbol = g_strconcat("gx_run_thread_", entry, NULL);
    GxCountedKernel kernel = self->common;
    kernel.run = gx_emulator_find_thread_entry(program, entry, error);
    if (!kernel.run)
        return NULL;
    const GxThreadStorage *storage = g_hash_table_lookup(kernel.code->storage, symbol);
    kernel.storage = storage ? *storage : (GxThreadStorage){0};
    kernel.entry = g_intern_string(entry);
    g_ptr_array_add(self->kernels, g_memdup2(&kernel, sizeof kernel));
    return self->kernels->pdata[self->kernels->len - 1];
}

static Series *find_series(GxCounter *self, const GxCountedKernel *kernel, const GxLaunch *launch)
{
    GX_FOR_ALL (Series, each, self->series)
        if (each->kernel == kernel && gx_shape_equal(&each->grid, &launch->grid) &&
            gx_shape_equal(&each->block, &launch->block) &&
            each->shared_bytes == launch->shared_bytes)
            return each;
    Series added = {.kernel = kernel,
                    .grid = launch->grid,
                    .block = launch->block,
                    .shared_bytes = launch->shared_bytes};
    g_array_append_val(self->series, added);
    return &g_array_index(self->series, Series, self->series->len - 1);
}

static gint64 launches_to_count(const GxCounter *self, const Series *series)
{
    return series->count <= self->most_stages ? series->count : COUNTED_STEPS;
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *kernel, const GxLaunch *launch,
                              GError **error)
{
    GxCounter *self = (GxCounter *)backend;
    Series *series = find_series(self, (GxCountedKernel *)kernel, launch);
    if (!self->workload) {
        series->count++;
        return gx_emulator_check_launch(launch, error);
    }
    /* The launches that are counted are evenly spaced, and each stands for those up to the next. */
    gint64 wanted = launches_to_count(self, series);
    if (series->done++ * wanted % series->count < wanted) {
        GxLaunchCounts *counts =
            gx_sample_launch(series->kernel, launch, 1 / self->counted_launches, error);
        if (!counts)
            return FALSE;
        counts->shared_bytes = (gint64)(self->static_shared_bytes + launch->shared_bytes);
        series->latest = self->workload->launches->len;
        g_ptr_array_add(self->workload->launches, counts);
    }
    gx_workload_add_step(self->workload, (GxWorkloadStep){.kind = GX_STEP_LAUNCH,
                                                          .stream = launch->stream,
                                                          .times = 1,
                                                          .launch = series->latest});
    return TRUE;
}

void gx_counter_start(GxCounter *counter, gboolean has_equal_steps)
{
    counter->most_stages = has_equal_steps ? COUNTED_STEPS : MAX_STAGES;
    counter->workload = gx_workload_new();
    GX_FOR_ALL (const Series, series, counter->series)
        counter->counted_launches += (double)launches_to_count(counter, series);
}

const GxWorkload *gx_counter_workload(const GxCounter *counter)
{
    return counter->workload;
}

GxMemoryMap *gx_counter_memory(GxCounter *counter)
{
    return counter->memory;
}

GxBackend *gx_counter_backend(GxCounter *counter)
{
    return &counter->parent;
}

GxCounter *gx_counter_new(void)
{
    GxCounter *self = g_new0(GxCounter, 1);
    self->emulator = gx_emulator_open();
    self->parent = (GxBackend){
        .close = close_counter,
        .allocate = allocate,
        .release = release,
        .copy = copy,
        .queue_copy = queue_copy,
        .fill = fill,
        .bind_texture = self->emulator->bind_texture,
        .release_texture = self->emulator->release_texture,
        .load = load,
        .unload = unload,
        .find_kernel = find_kernel,
        .find_symbol = self->emulator->find_symbol,
        .launch = launch_kernel,
        .finish = self->emulator->finish,
    };
    self->inspection = gx_inspection_new_empty();
    self->memory = gx_memory_map_new(self->inspection);
    self->kernels = g_ptr_array_new_with_free_func(g_free);
    self->series = g_array_new(FALSE, FALSE, sizeof(Series));
    return self;
}
