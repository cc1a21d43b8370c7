#include "inspect/tracer.h"

#include "backend/emulator/emulator.h"
#include "core/error.h"
#include "inspect/lockstep.h"
#include "inspect/sampling.h"

#include <glib/gi18n.h>

/* A step is one thread's access or branch. These take about a second. The launches that are not
 * inspected share half as many. */
#define BUDGET_STEPS 14000000
#define LEAST_HISTORY_BYTES ((double)(64 << 20))
#define MOST_HISTORY_BYTES ((double)(1536 << 20))

typedef struct {
    GxRunThread run;
    char entry[];
} Kernel;

struct GxTracer {
    GxBackend parent;
    GxBackend *plain; /* the emulator, which loads the module */
    GxTracerSettings settings;
    GxExaminer examiner;
    GxLedger *ledger;
    GxLockstep *lockstep;
    GPtrArray *kernels;
    gint64 launches, other_steps;
    gboolean was_stuck;

    /* Of the launch that is running. */
    const Kernel *kernel;
    const GxLaunch *launch;
    gint64 ended;
    GError *error;
};

static void close_tracer(GxBackend *backend)
{
    GxTracer *self = (GxTracer *)backend;
    self->plain->close(self->plain);
    gx_ledger_free(self->ledger);
    gx_findings_free(self->examiner.findings);
    gx_races_free(self->examiner.races);
    gx_regions_free(self->examiner.regions);
    g_ptr_array_unref(self->kernels);
    g_free(self);
}

void *gx_tracer_allocate(GxTracer *tracer, GxTracedArray array, gsize bytes, gboolean is_filled,
                         GError **error)
{
    GxRegion *region = gx_regions_allocate(tracer->examiner.regions, array, bytes, error);
    if (!region)
        return NULL;
    region->is_filled = is_filled;
    return region->start;
}

void gx_tracer_add_variable(GxTracer *tracer, GxTracedArray array, void *start, gsize bytes)
{
    GxHooks *hooks = tracer->examiner.hooks;
    GxRegion *region = gx_regions_add(tracer->examiner.regions, array, start, bytes);
    guintptr end = MAX(hooks->variables_start + hooks->variables_bytes, region->high);
    region->is_filled = TRUE;
    hooks->variables_start =
        hooks->variables_start ? MIN(hooks->variables_start, region->low) : region->low;
    hooks->variables_bytes = end - hooks->variables_start;
}

static void *allocate(GxBackend *backend, gsize bytes, GError **error)
{
    return gx_tracer_allocate((GxTracer *)backend,
                              (GxTracedArray){g_strdup("table"), {1, {bytes}}, 1}, bytes, FALSE,
                              error);
}

/* The regions last as long as the tracer. */
static void release(GxBackend *backend, void *memory, gsize bytes)
{
}

static gboolean queue_copy(GxBackend *backend, void *to, const void *from, gsize bytes,
                           guint stream, GError **error)
{
    memcpy(to, from, bytes);
    gx_regions_mark_held(((GxTracer *)backend)->examiner.regions, to, bytes);
    return TRUE;
}

static gboolean copy(GxBackend *backend, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error)
{
    return queue_copy(backend, to, from, bytes, 0, error);
}

static gboolean fill(GxBackend *backend, void *memory, guint32 word, gsize count, GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    gx_regions_mark_held(self->examiner.regions, memory, 4 * count);
    return self->plain->fill(self->plain, memory, word, count, error);
}

static GxProgram *load(GxBackend *backend, GBytes *image, GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    GxExaminer *examiner = &self->examiner;
    GxProgram *program = self->plain->load(self->plain, image, error);
    examiner->symbols =
        program ? gx_symbols_new(gx_emulator_module(program), examiner->inspection->lines, error)
                : NULL;
    if (!examiner->symbols) {
        if (program)
            self->plain->unload(self->plain, program);
        return NULL;
    }
    examiner->hooks = gx_module_symbol(gx_emulator_module(program), "gx_hooks");
    gx_regions_add_shared(examiner->regions, examiner->symbols);
    self->lockstep = gx_lockstep_new(examiner);
    return program;
}

static void unload(GxBackend *backend, GxProgram *program)
{
    GxTracer *self = (GxTracer *)backend;
    g_clear_pointer(&self->lockstep, gx_lockstep_free);
    g_clear_pointer(&self->examiner.symbols, gx_symbols_free);
    self->plain->unload(self->plain, program);
}

static GxKernel *find_kernel(GxBackend *backend, GxProgram *program, const char *entry,
                             GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    if (!self->plain->find_kernel(self->plain, program, entry, error))
        return NULL;
    g_autofree char *name = g_strconcat("gx_run_thread_", entry, NULL);
    Kernel *kernel = g_malloc(sizeof(Kernel) + strlen(entry) + 1);
    kernel->run = (GxRunThread)gx_module_symbol(gx_emulator_module(program), name);
    memcpy(kernel->entry, entry, strlen(entry) + 1);
    g_ptr_array_add(self->kernels, kernel);
    return (GxKernel *)kernel;
}

static gint64 trace_block(gint64 number, gint64 steps, gpointer data)
{
    GxTracer *self = data;
    GxExaminer *examiner = &self->examiner;
    const guint64 *grid = self->launch->grid.n, *size = self->launch->block.n;
    GxShape at = gx_coordinates_of(number, &self->launch->grid);
    GxBlockState block = {{at.n[0], at.n[1], at.n[2]},
                          {size[0], size[1], size[2]},
                          {grid[0], grid[1], grid[2]},
                          self->launch->arguments};
    examiner->block = number;
    examiner->barriers = 0;
    examiner->has_lost_threads = FALSE;
    gx_regions_begin_block(examiner->regions);
    gx_races_begin_block(examiner->races, number);
    if (examiner->ledger) {
        gx_ledger_begin_block(examiner->ledger, number);
        examiner->inspection->blocks_traced++;
    }

    gint64 left = steps;
    GxBlockEnd end =
        gx_lockstep_run(self->lockstep, &block, self->kernel->run, &left, &self->error);
    self->ended += end == GX_BLOCK_ENDED;
    self->was_stuck |= end == GX_BLOCK_STUCK;
    self->other_steps += examiner->ledger ? 0 : steps - left;
    if (examiner->ledger) {
        gx_ledger_end_block(examiner->ledger);
        examiner->inspection->blocks_cut += end != GX_BLOCK_ENDED;
    }
    if (self->settings.focus.full)
        self->settings.progress(self->launches,
                                (double)(number + 1) / gx_shape_volume(&self->launch->grid),
                                self->settings.data);
    return end == GX_BLOCK_FAILED ? -1 : steps - left;
}

static void describe_launch(GxTracer *self)
{
    GxInspection *inspection = self->examiner.inspection;
    const GxLaunch *launch = self->launch;
    if (!gx_shape_equal(&launch->grid, &inspection->grid) ||
        !gx_shape_equal(&launch->block, &inspection->block))
        inspection->wanted.rank = 0;
    inspection->kernel = g_strdup(self->kernel->entry);
    inspection->launch = self->launches;
    inspection->grid = launch->grid;
    inspection->block = launch->block;
    inspection->dynamic_bytes = (gint64)launch->shared_bytes;
}

static void trace_blocks(GxTracer *self, gboolean is_inspected)
{
    const GxFocus *focus = &self->settings.focus;
    const GxShape *grid = &self->launch->grid;
    gint64 budget = is_inspected ? BUDGET_STEPS : BUDGET_STEPS / 2 - self->other_steps;
    if (focus->only_block) {
        if (is_inspected && focus->block >= 0 && (double)focus->block < gx_shape_volume(grid))
            trace_block(focus->block, BUDGET_STEPS / 2, self);
    } else if (focus->full) {
        for (gint64 i = 0; (double)i < gx_shape_volume(grid) && !self->error; i++)
            trace_block(i, G_MAXINT64, self);
    } else if (budget > BUDGET_STEPS / 100) {
        gx_sample_blocks(grid, is_inspected ? focus->block : 0, budget, trace_block, self);
    }
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *kernel, const GxLaunch *launch,
                              GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    GxExaminer *examiner = &self->examiner;
    gboolean is_inspected = self->launches == self->settings.focus.launch;
    if (!gx_emulator_check_launch(launch, error))
        return FALSE;
    self->kernel = (Kernel *)kernel;
    self->launch = launch;
    self->ended = 0;
    examiner->ledger = is_inspected ? self->ledger : NULL;
    examiner->findings->launch = self->launches;
    examiner->findings->grid = launch->grid;
    examiner->findings->block = launch->block;
    gx_regions_set_dynamic_bytes(examiner->regions, launch->shared_bytes);
    gx_races_begin_launch(examiner->races);
    if (is_inspected)
        describe_launch(self);

    trace_blocks(self, is_inspected);
    gboolean is_whole = (double)self->ended == gx_shape_volume(&launch->grid);
    examiner->inspection->sampled |= !is_whole;
    examiner->lacks_writes |= !is_whole;
    if (is_inspected) {
        examiner->inspection->is_whole = is_whole;
        gx_regions_report(examiner->regions);
    }
    self->launches++;
    self->launch = NULL;
    if (!self->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&self->error));
    return FALSE;
}

static void add_remark(GxInspection *inspection, gboolean applies, const char *format, int line)
{
    if (applies)
        g_ptr_array_add(
            inspection->remarks,
            g_strdup_printf(format, line < 0 ? 0 : (int)GX_LINE_AT(inspection, line)->line));
}

static void add_remarks(const GxTracer *self, GxInspection *inspection)
{
    GxOddities odd = gx_lockstep_oddities(self->lockstep);
    add_remark(
        inspection, odd.skipped_barrier >= 0,
        _("Some threads return before the barrier on line %d. The others go on without them."),
        odd.skipped_barrier);
    add_remark(inspection, odd.short_mask >= 0,
               _("The mask on line %d names lanes that never get there. A value shuffled from one "
                 "of them is undefined."),
               odd.short_mask);
    add_remark(inspection, self->was_stuck,
               _("A block waited for a flag that no block before it had set, and was left there."),
               -1);
    add_remark(inspection,
               !self->was_stuck && inspection->blocks_cut > 0 &&
                   inspection->blocks_cut == inspection->blocks_traced,
               _("No block was traced to its end. If the kernel should be quick, look for a loop "
                 "that never ends."),
               -1);
    add_remark(inspection, gx_races_has_forgotten(self->examiner.races),
               _("There were too many accesses to remember, so a race between blocks far apart may "
                 "have been missed."),
               -1);
    add_remark(inspection, self->examiner.findings->is_full,
               _("There are more findings than are listed."), -1);
}

void gx_tracer_conclude(GxTracer *tracer)
{
    GxExaminer *examiner = &tracer->examiner;
    GxInspection *inspection = examiner->inspection;
    if (tracer->launch && examiner->ledger) {
        gx_ledger_end_block(examiner->ledger);
        gx_regions_report(examiner->regions);
    }
    inspection->sampled |= tracer->launch != NULL;
    inspection->launches = tracer->launches + (tracer->launch != NULL);
    GX_FOR_ALL (GxTracedArray, array, inspection->arrays)
        array->is_result &= inspection->launches == 1;
    gx_findings_conclude(examiner->findings);
    add_remarks(tracer, inspection);
}

GxBackend *gx_tracer_backend(GxTracer *tracer)
{
    return &tracer->parent;
}

GxTracer *gx_tracer_new(GxInspection *inspection, const GxTracerSettings *settings)
{
    GxTracer *self = g_new0(GxTracer, 1);
    self->plain = gx_emulator_open();
    self->parent = (GxBackend){
        .close = close_tracer,
        .allocate = allocate,
        .release = release,
        .copy = copy,
        .queue_copy = queue_copy,
        .fill = fill,
        .bind_texture = self->plain->bind_texture,
        .release_texture = self->plain->release_texture,
        .load = load,
        .unload = unload,
        .find_kernel = find_kernel,
        .find_symbol = self->plain->find_symbol,
        .launch = launch_kernel,
        .finish = self->plain->finish,
    };
    self->settings = *settings;
    double history = LEAST_HISTORY_BYTES + (settings->focus.full ? 7 * settings->footprint : 0);
    self->examiner.inspection = inspection;
    self->examiner.regions = gx_regions_new(inspection);
    self->examiner.races = gx_races_new((gsize)MIN(history, MOST_HISTORY_BYTES));
    self->examiner.findings = gx_findings_begin(inspection);
    self->ledger = gx_ledger_new(inspection, &settings->focus);
    self->kernels = g_ptr_array_new_with_free_func(g_free);
    return self;
}
