#include "engine/tracer/tracer.h"

#include "engine/emulator/emulator.h"
#include "engine/tracer/block-sampling.h"
#include "engine/tracer/lockstep-scheduler.h"
#include "engine/tracer/undefined-locals.h"

#include <glib/gi18n.h>

/* A step is one thread's access or branch, or other work that takes as long. There are three
 * budgets of steps: for the inspected launch, for all the other launches, and for running blocks
 * again. Together they take less than a second. */
#define BUDGET_STEPS 9000000
#define OTHER_LAUNCHES_STEPS 3500000
#define RERUN_STEPS 2000000
#define MIN_LAUNCH_STEPS 50000
#define STEPS_PER_BLOCK 32
#define BYTES_PER_STEP 256 /* of memory that is copied or cleared */
/* Besides the first and the last, how many blocks that shuffle from absent lanes are run again. */
#define SHUFFLING_BLOCKS 4
/* The same for blocks that read unwritten memory. */
#define UNWRITTEN_BLOCKS 4
#define MIN_SHADOW_BYTES ((double)(64 << 20))
#define MAX_SHADOW_BYTES ((double)(1536 << 20))

typedef struct {
    GxProgram *program;
    GxRunThread run;
    gboolean has_run;
    char entry[];
} Kernel;

struct GxTracer {
    GxBackend parent;
    GxBackend *emulator; /* loads the modules */
    GxTracerSettings settings;
    GxAccessChecker checker;
    GxAccessProfiler *profiler;
    GxLockstep *lockstep;
    GPtrArray *kernels;
    gint64 launches;
    gint64 other_steps, rerun_steps; /* what is left of these two budgets */
    /* Reruns for unwritten memory are rare and decide on a finding, so they have their own. */
    gint64 unwritten_steps;

    /* These describe the running launch. */
    Kernel *kernel;
    const GxLaunch *launch;
    gint64 ended, shuffling_blocks; /* how many blocks have ended, and have read an absent lane */
    gint64 unwritten_blocks;        /* and how many have read unwritten memory */
    GError *error;
};

static void close_tracer(GxBackend *backend)
{
    GxTracer *self = (GxTracer *)backend;
    self->emulator->close(self->emulator);
    gx_access_profiler_free(self->profiler);
    gx_finding_log_free(self->checker.findings);
    gx_undo_log_clear(&self->checker.undo_log);
    g_array_unref(self->checker.unwritten_reads);
    gx_races_free(self->checker.races);
    gx_memory_map_free(self->checker.memory);
    g_ptr_array_unref(self->kernels);
    g_free(self);
}

static void *allocate(GxBackend *backend, gsize bytes, GError **error)
{
    return gx_memory_map_allocate_table(((GxTracer *)backend)->checker.memory, bytes, error);
}

/* The regions last as long as the tracer. */
static void release(GxBackend *backend, void *memory, gsize bytes)
{
}

/* Returns whether no more blocks will be traced. */
static gboolean is_exhausted(const GxTracer *self)
{
    return !self->settings.options.full && self->launches > self->settings.options.launch &&
           self->other_steps / 2 < MIN_LAUNCH_STEPS;
}

static gboolean queue_copy(GxBackend *backend, void *to, const void *from, gsize bytes,
                           guint stream, GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    if (is_exhausted(self))
        return TRUE;
    gx_memory_map_mark_initialized(self->checker.memory, to, bytes);
    if (gx_memory_map_copy(self->checker.memory, to, from, bytes)) {
        self->other_steps -= (gint64)MIN(bytes, GX_MAX_COPIED_BYTES) / BYTES_PER_STEP;
    } else {
        self->checker.lacks_writes = self->checker.inspection->sampled = TRUE;
    }
    return TRUE;
}

static gboolean copy(GxBackend *backend, void *to, const void *from, gsize bytes, GxCopy direction,
                     GError **error)
{
    return queue_copy(backend, to, from, bytes, 0, error);
}

/* Only filling with zeros is supported. */
static gboolean fill(GxBackend *backend, void *memory, guint32 word, gsize count, GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    g_return_val_if_fail(word == 0, FALSE);
    if (!is_exhausted(self))
        gx_memory_map_clear(self->checker.memory, memory, 4 * count);
    return TRUE;
}

static GxProgram *load(GxBackend *backend, GBytes *image, GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    GxAccessChecker *checker = &self->checker;
    GxProgram *program = self->emulator->load(self->emulator, image, error);
    checker->symbols =
        program ? gx_symbols_new(gx_emulator_module(program), checker->inspection->lines, error)
                : NULL;
    if (!checker->symbols) {
        if (program)
            self->emulator->unload(self->emulator, program);
        return NULL;
    }
    checker->hooks = gx_module_symbol(gx_emulator_module(program), "gx_hooks");
    gx_memory_map_add_shared(checker->memory, checker->symbols);
    checker->variables = gx_variables_new(checker->symbols);
    checker->overruns = gx_overruns_new(checker->symbols, checker->variables, checker->memory);
    self->lockstep = gx_lockstep_new(checker);
    return program;
}

static void unload(GxBackend *backend, GxProgram *program)
{
    GxTracer *self = (GxTracer *)backend;
    g_clear_pointer(&self->lockstep, gx_lockstep_free);
    g_clear_pointer(&self->checker.overruns, gx_overruns_free);
    g_clear_pointer(&self->checker.variables, gx_variables_free);
    g_clear_pointer(&self->checker.symbols, gx_symbols_free);
    self->emulator->unload(self->emulator, program);
}

static GxKernel *find_kernel(GxBackend *backend, GxProgram *program, const char *entry,
                             GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    GxRunThread run = gx_emulator_find_thread_entry(program, entry, error);
    if (!run)
        return NULL;
    Kernel *kernel = g_malloc0(sizeof(Kernel) + strlen(entry) + 1);
    kernel->program = program;
    kernel->run = run;
    memcpy(kernel->entry, entry, strlen(entry) + 1);
    g_ptr_array_add(self->kernels, kernel);
    return (GxKernel *)kernel;
}

/* Looks for undefined values in a block that has just ended after `steps`. That is done only for
 * the few blocks that are worth running again, and only if all their stores can be undone. */
static void check_undefined(GxTracer *self, const GxBlockState *block, gint64 steps)
{
    GxAccessChecker *checker = &self->checker;
    const GxTraceOptions *options = &self->settings.options;
    gboolean is_outer =
        checker->block == 0 || (double)checker->block + 1 == gx_shape_volume(&self->launch->grid);
    gboolean is_wanted =
        checker->has_read_absent_lane
            ? is_outer || options->full || self->shuffling_blocks++ < SHUFFLING_BLOCKS
            : is_outer && !self->kernel->has_run;
    if (checker->has_lost_threads || checker->findings->is_muted ||
        checker->undo_log.is_incomplete || checker->hooks->heap_start ||
        checker->overruns->has_changed_statics)
        return;
    /* What a block prints is a result too, but is not compared. */
    if (checker->unwritten_reads->len > 0 && !checker->hooks->has_printed &&
        (is_outer || options->full || self->unwritten_blocks++ < UNWRITTEN_BLOCKS) &&
        (options->full || steps <= self->unwritten_steps / GX_UNDEFINED_RUNS))
        self->unwritten_steps -=
            gx_undefined_memory_check(self->lockstep, checker, block, self->kernel->run, steps);
    if (is_wanted && !options->only_block &&
        (options->full || steps <= self->rerun_steps / GX_UNDEFINED_RUNS))
        self->rerun_steps -=
            gx_undefined_locals_check(self->lockstep, checker, block, self->kernel->run, steps);
}

/* Records how the block ended. A stuck block gets a remark only if all the blocks before it have
 * ended, since it may otherwise be waiting for one that the sample left out. */
static void note_end(GxTracer *self, GxBlockEnd end)
{
    GxRemarkLines *lines = &self->checker.remark_lines;
    if (end == GX_BLOCK_STUCK && self->ended >= self->checker.block && lines->stuck < 0)
        lines->stuck = (int)gx_lockstep_current_line(self->lockstep);
    if (end == GX_BLOCK_CUT && self->checker.profiler && lines->cut < 0)
        lines->cut = (int)gx_lockstep_current_line(self->lockstep);
    self->ended += end == GX_BLOCK_ENDED;
    self->checker.lacks_writes |= self->checker.has_lost_threads;
}

/* A GxTraceBlockFunc. */
static gint64 trace_block(gint64 number, gint64 steps, gpointer data)
{
    GxTracer *self = data;
    GxAccessChecker *checker = &self->checker;
    const guint64 *grid = self->launch->grid.n, *size = self->launch->block.n;
    GxShape at = gx_coordinates_of(number, &self->launch->grid);
    GxBlockState block = {.block_index = {at.n[0], at.n[1], at.n[2]},
                          .block_size = {size[0], size[1], size[2]},
                          .grid_size = {grid[0], grid[1], grid[2]},
                          .arguments = self->launch->arguments};
    checker->block = number;
    checker->barriers = 0;
    checker->has_lost_threads = checker->has_read_absent_lane = FALSE;
    checker->extra_steps =
        STEPS_PER_BLOCK + (gint64)gx_memory_map_clear_shared(checker->memory) / BYTES_PER_STEP;
    gx_undo_log_restart(&checker->undo_log);
    g_array_set_size(checker->unwritten_reads, 0);
    gx_races_begin_block(checker->races, number);
    if (checker->profiler)
        gx_access_profiler_begin_block(checker->profiler, number);

    gint64 left = steps;
    GxBlockEnd end =
        gx_lockstep_run(self->lockstep, &block, self->kernel->run, &left, &self->error);
    note_end(self, end);
    if (checker->profiler)
        gx_access_profiler_end_block(checker->profiler, end != GX_BLOCK_ENDED);
    else
        self->other_steps -= steps - left;
    if (end == GX_BLOCK_ENDED)
        check_undefined(self, &block, steps - left);
    if (self->settings.options.full)
        self->settings.progress(self->launches,
                                (double)(number + 1) / gx_shape_volume(&self->launch->grid),
                                self->settings.data);
    return end == GX_BLOCK_FAILED ? -1 : steps - left;
}

/* Stores the running launch as the inspected one. */
static void describe_launch(GxTracer *self)
{
    GxInspection *inspection = self->checker.inspection;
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

static gint64 scale_budget(const GxTracer *self, gint64 steps)
{
    double share = self->settings.brief_share;
    return share > 0 ? (gint64)(share * (double)steps) : steps;
}

static void trace_blocks(GxTracer *self, gboolean is_inspected)
{
    const GxTraceOptions *options = &self->settings.options;
    const GxShape *grid = &self->launch->grid;
    /* Half of the budget is kept for later launches, which may be of other kernels. */
    gint64 budget = is_inspected ? scale_budget(self, BUDGET_STEPS) : self->other_steps / 2;
    if (options->only_block) {
        if (is_inspected && options->block >= 0 && (double)options->block < gx_shape_volume(grid))
            trace_block(options->block, BUDGET_STEPS / 2, self);
    } else if (options->full) {
        for (gint64 i = 0; (double)i < gx_shape_volume(grid) && !self->error; i++)
            trace_block(i, G_MAXINT64, self);
    } else if (budget >= MIN_LAUNCH_STEPS) {
        gx_sample_blocks(grid, is_inspected ? options->block : 0, budget, trace_block, self);
    }
}

static gboolean launch_kernel(GxBackend *backend, GxKernel *kernel, const GxLaunch *launch,
                              GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    GxAccessChecker *checker = &self->checker;
    gboolean is_inspected = self->launches == self->settings.options.launch;
    if (!gx_emulator_check_launch(launch, error))
        return FALSE;
    self->kernel = (Kernel *)kernel;
    self->launch = launch;
    self->ended = self->shuffling_blocks = self->unwritten_blocks = 0;
    checker->profiler = is_inspected ? self->profiler : NULL;
    checker->findings->launch = self->launches;
    checker->findings->grid = launch->grid;
    checker->findings->block = launch->block;
    gx_memory_map_set_dynamic_bytes(checker->memory, launch->shared_bytes);
    gx_races_begin_launch(checker->races);
    if (is_inspected)
        describe_launch(self);

    gx_emulator_protect_constants(self->kernel->program, TRUE);
    trace_blocks(self, is_inspected);
    gx_emulator_protect_constants(self->kernel->program, FALSE);
    gboolean is_whole = (double)self->ended == gx_shape_volume(&launch->grid);
    checker->inspection->sampled |= !is_whole;
    checker->lacks_writes |= !is_whole;
    if (is_inspected) {
        checker->inspection->is_whole = is_whole;
        gx_memory_map_report(checker->memory);
    }
    self->kernel->has_run = TRUE;
    self->launches++;
    self->launch = NULL;
    if (!self->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&self->error));
    return FALSE;
}

/* Adds a remark about a line, unless `index` is -1. `format` has a %d for the line's number. */
static void add_remark(GxInspection *inspection, int index, const char *format)
{
    if (index >= 0)
        g_ptr_array_add(inspection->remarks,
                        g_strdup_printf(format, (int)GX_LINE_AT(inspection, index)->line));
}

static void add_remarks(const GxTracer *self, GxInspection *inspection)
{
    GxRemarkLines lines = self->checker.remark_lines;
    add_remark(inspection, lines.lanes_in_step,
               _("From line %d on, the threads of a warp share volatile data and rely on running "
                 "in lockstep. Since Volta, that is not guaranteed: use shuffles, or __syncwarp() "
                 "between the reads and the writes."));
    add_remark(
        inspection, lines.skipped_barrier,
        _("Some threads return before the barrier on line %d. The others go on without them."));
    add_remark(
        inspection, self->checker.findings->has_undefined_shuffle ? -1 : lines.absent_lane,
        _("The shuffle on line %d reads from threads that are not in its mask or are not running. "
          "Those values are undefined, which is harmless only if they are discarded."));
    add_remark(inspection, lines.absent_lane < 0 ? lines.short_mask : -1,
               _("The mask on line %d includes threads that never reach that line. A value "
                 "shuffled from one of them is undefined."));
    add_remark(inspection, inspection->findings->len == 0 ? lines.same_stores : -1,
               _("On line %d, several threads store the same value to the same element. That is "
                 "harmless if you meant it. If each thread should have an element of its own, the "
                 "index probably leaves out blockIdx or threadIdx."));
    add_remark(inspection, lines.stuck,
               _("On line %d, a block waited for a flag that no block before it had set, and was "
                 "not traced further."));
    gboolean is_cut =
        inspection->blocks_cut == inspection->blocks_traced && self->settings.brief_share == 0;
    add_remark(inspection, is_cut ? lines.cut : -1,
               _("The trace was cut short at line %d, before any block had ended."));
    if (!inspection->sampled && gx_races_has_forgotten(self->checker.races))
        g_ptr_array_add(inspection->remarks,
                        g_strdup(_("There were too many accesses to remember, so a race between "
                                   "blocks far apart may have been missed.")));
    if (self->checker.findings->is_full)
        g_ptr_array_add(inspection->remarks,
                        g_strdup(_("There are more findings than are listed.")));
}

void gx_tracer_finish(GxTracer *tracer, const char *fault)
{
    GxAccessChecker *checker = &tracer->checker;
    GxInspection *inspection = checker->inspection;
    /* Once findings are muted, the fault may be due to the zeros in place of untraced results, and
     * so is not reported. */
    if (!checker->findings->is_muted || !inspection->kernel)
        inspection->stopped = g_strdup(fault);
    if (tracer->launch && checker->profiler) {
        gx_access_profiler_end_block(checker->profiler, FALSE);
        gx_memory_map_report(checker->memory);
    }
    inspection->sampled |= tracer->launch != NULL;
    inspection->launches = tracer->launches + (tracer->launch != NULL);
    GX_FOR_ALL (GxTracedArray, array, inspection->arrays)
        array->is_result &= inspection->launches == 1;
    gx_finding_log_finish(checker->findings);
    add_remarks(tracer, inspection);
}

GxMemoryMap *gx_tracer_memory(GxTracer *tracer)
{
    return tracer->checker.memory;
}

GxBackend *gx_tracer_backend(GxTracer *tracer)
{
    return &tracer->parent;
}

GxTracer *gx_tracer_new(GxInspection *inspection, const GxTracerSettings *settings)
{
    GxTracer *self = g_new0(GxTracer, 1);
    self->emulator = gx_emulator_open();
    self->parent = (GxBackend){
        .close = close_tracer,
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
    self->settings = *settings;
    self->other_steps = OTHER_LAUNCHES_STEPS;
    self->rerun_steps = scale_budget(self, RERUN_STEPS);
    self->unwritten_steps = RERUN_STEPS;
    self->checker.allows_harmless_faults = settings->allows_harmless_faults;
    self->checker.has_other_memory = settings->has_other_memory;
    self->checker.remark_lines = (GxRemarkLines){-1, -1, -1, -1, -1, -1, -1};
    self->checker.unwritten_reads = g_array_new(FALSE, FALSE, sizeof(GxUnwrittenRead));
    gx_undo_log_init(&self->checker.undo_log);
    /* The race detector needs more shadow memory for a full trace, in proportion to the arrays. */
    double shadow = MIN_SHADOW_BYTES + (settings->options.full ? 7 * settings->footprint : 0);
    self->checker.inspection = inspection;
    self->checker.memory = gx_memory_map_new(inspection);
    self->checker.races = gx_races_new((gsize)MIN(shadow, MAX_SHADOW_BYTES));
    self->checker.findings = gx_finding_log_new(inspection);
    self->profiler = gx_access_profiler_new(inspection, &settings->options);
    self->kernels = g_ptr_array_new_with_free_func(g_free);
    return self;
}
