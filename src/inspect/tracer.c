#include "inspect/tracer.h"

#include "backend/emulator/emulator.h"
#include "core/error.h"
#include "inspect/lockstep.h"
#include "inspect/sampling.h"
#include "inspect/undefined.h"

#include <glib/gi18n.h>

/* A step is one thread's access or branch, or other work that takes as long. There are three
 * budgets of steps: for the inspected launch, for all the other launches, and for running blocks
 * again. Together they take less than a second. */
#define BUDGET_STEPS 9000000
#define OTHER_LAUNCHES_STEPS 3500000
#define RERUN_STEPS 2000000
#define LEAST_LAUNCH_STEPS 50000
#define STEPS_A_BLOCK 32
#define BYTES_A_STEP 256              /* of memory that is copied or cleared */
#define MOST_COPIED_BYTES (256 << 10) /* the longest copy to or from a large array */
/* Besides the first and the last, how many blocks that shuffle from absent lanes are run again. */
#define SHUFFLING_BLOCKS 4
#define LEAST_HISTORY_BYTES ((double)(64 << 20))
#define MOST_HISTORY_BYTES ((double)(1536 << 20))

typedef struct {
    GxProgram *program;
    GxRunThread run;
    gboolean has_run;
    char entry[];
} Kernel;

struct GxTracer {
    GxBackend parent;
    GxBackend *plain; /* loads the modules */
    GxTracerSettings settings;
    GxExaminer examiner;
    GxLedger *ledger;
    GxLockstep *lockstep;
    GPtrArray *kernels;
    gint64 launches;
    gint64 other_steps, rerun_steps; /* what is left of these two budgets */
    int stuck_line, cut_line;        /* indices of lines that get a remark, or -1 */

    /* These describe the running launch. */
    Kernel *kernel;
    const GxLaunch *launch;
    gint64 ended, shuffling_blocks;
    GError *error;
};

static void close_tracer(GxBackend *backend)
{
    GxTracer *self = (GxTracer *)backend;
    self->plain->close(self->plain);
    gx_ledger_free(self->ledger);
    gx_findings_free(self->examiner.findings);
    gx_journal_clear(&self->examiner.journal);
    gx_races_free(self->examiner.races);
    gx_regions_free(self->examiner.regions);
    g_ptr_array_unref(self->kernels);
    g_free(self);
}

void *gx_tracer_allocate(GxTracer *tracer, GxTracedArray array, gsize bytes,
                         const GxContents *contents, GError **error)
{
    GxRegion *region = gx_regions_allocate(tracer->examiner.regions, array, bytes, contents, error);
    return region ? region->start : NULL;
}

void gx_tracer_add_variable(GxTracer *tracer, GxTracedArray array, void *start, gsize bytes)
{
    gx_regions_add(tracer->examiner.regions, array, start, bytes)->contents.is_filled = TRUE;
}

static void *allocate(GxBackend *backend, gsize bytes, GError **error)
{
    return gx_tracer_allocate((GxTracer *)backend,
                              (GxTracedArray){g_strdup("table"), {1, {bytes}}, 1}, bytes,
                              &(GxContents){0}, error);
}

/* The regions last as long as the tracer. */
static void release(GxBackend *backend, void *memory, gsize bytes)
{
}

/* Returns whether no more blocks will be traced. */
static gboolean is_exhausted(const GxTracer *self)
{
    return !self->settings.focus.full && self->launches > self->settings.focus.launch &&
           self->other_steps / 2 < LEAST_LAUNCH_STEPS;
}

/* Fills the pages of a large array that a copy will use. Returns FALSE if the copy is too long for
 * that. */
static gboolean prepare_bytes(const GxTracer *self, const char *start, gsize bytes)
{
    GxRegion *region = gx_regions_find(self->examiner.regions, (guintptr)start);
    if (!region || !region->contents.is_large)
        return TRUE;
    if (bytes <= MOST_COPIED_BYTES)
        gx_region_touch(region, start - region->start, bytes);
    return bytes <= MOST_COPIED_BYTES;
}

static gboolean queue_copy(GxBackend *backend, void *to, const void *from, gsize bytes,
                           guint stream, GError **error)
{
    GxTracer *self = (GxTracer *)backend;
    if (is_exhausted(self))
        return TRUE;
    gx_regions_mark_held(self->examiner.regions, to, bytes);
    if (to == from)
        return TRUE;
    if (prepare_bytes(self, to, bytes) && prepare_bytes(self, from, bytes)) {
        memcpy(to, from, bytes);
        self->other_steps -= (gint64)bytes / BYTES_A_STEP;
    } else {
        self->examiner.lacks_writes = self->examiner.inspection->sampled = TRUE;
    }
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
    GxRegion *region = gx_regions_find(self->examiner.regions, (guintptr)memory);
    g_return_val_if_fail(region && word == 0, FALSE);
    if (is_exhausted(self))
        return TRUE;
    gx_regions_mark_held(self->examiner.regions, memory, 4 * count);
    if (region->contents.is_large)
        gx_region_clear(region, (char *)memory - region->start, 4 * count);
    else
        memset(memory, 0, 4 * count);
    return TRUE;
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
    examiner->variables = gx_variables_new(examiner->symbols);
    examiner->overruns = gx_overruns_new(examiner->symbols, examiner->variables, examiner->regions);
    self->lockstep = gx_lockstep_new(examiner);
    return program;
}

static void unload(GxBackend *backend, GxProgram *program)
{
    GxTracer *self = (GxTracer *)backend;
    g_clear_pointer(&self->lockstep, gx_lockstep_free);
    g_clear_pointer(&self->examiner.overruns, gx_overruns_free);
    g_clear_pointer(&self->examiner.variables, gx_variables_free);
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
    Kernel *kernel = g_malloc0(sizeof(Kernel) + strlen(entry) + 1);
    kernel->program = program;
    kernel->run = (GxRunThread)gx_module_symbol(gx_emulator_module(program), name);
    memcpy(kernel->entry, entry, strlen(entry) + 1);
    g_ptr_array_add(self->kernels, kernel);
    return (GxKernel *)kernel;
}

/* Looks for undefined values in a block that has just ended after `steps`. That is done only for
 * the few blocks that are worth running again, and only if all their stores can be undone. */
static void check_undefined(GxTracer *self, const GxBlockState *block, gint64 steps)
{
    GxExaminer *examiner = &self->examiner;
    const GxFocus *focus = &self->settings.focus;
    gboolean is_outer =
        examiner->block == 0 || (double)examiner->block + 1 == gx_shape_volume(&self->launch->grid);
    gboolean is_wanted =
        examiner->has_read_absent_lane
            ? is_outer || focus->full || self->shuffling_blocks++ < SHUFFLING_BLOCKS
            : is_outer && !self->kernel->has_run;
    if (is_wanted && !focus->only_block && !examiner->has_lost_threads &&
        !examiner->findings->is_muted && !examiner->journal.is_incomplete &&
        !examiner->hooks->heap_start && !examiner->overruns->has_changed_statics &&
        (focus->full || steps <= self->rerun_steps / GX_UNDEFINED_RUNS)) {
        self->rerun_steps -=
            gx_undefined_check(self->lockstep, examiner, block, self->kernel->run, steps);
        examiner->has_lost_threads = FALSE;
    }
}

/* Records how the block ended. A stuck block gets a remark only if all the blocks before it have
 * ended, since it may otherwise be waiting for one that the sample left out. */
static void note_end(GxTracer *self, GxBlockEnd end)
{
    if (end == GX_BLOCK_STUCK && self->ended >= self->examiner.block && self->stuck_line < 0)
        self->stuck_line = (int)gx_lockstep_current_line(self->lockstep);
    if (end == GX_BLOCK_CUT && self->examiner.ledger && self->cut_line < 0)
        self->cut_line = (int)gx_lockstep_current_line(self->lockstep);
    self->ended += end == GX_BLOCK_ENDED;
    self->examiner.lacks_writes |= self->examiner.has_lost_threads;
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
    examiner->has_lost_threads = examiner->has_read_absent_lane = FALSE;
    examiner->extra_steps =
        STEPS_A_BLOCK + (gint64)gx_regions_clear_shared(examiner->regions) / BYTES_A_STEP;
    gx_journal_restart(&examiner->journal);
    gx_races_begin_block(examiner->races, number);
    if (examiner->ledger) {
        gx_ledger_begin_block(examiner->ledger, number);
        examiner->inspection->blocks_traced++;
    }

    gint64 left = steps;
    GxBlockEnd end =
        gx_lockstep_run(self->lockstep, &block, self->kernel->run, &left, &self->error);
    note_end(self, end);
    self->other_steps -= examiner->ledger ? 0 : steps - left;
    if (examiner->ledger) {
        gx_ledger_end_block(examiner->ledger);
        examiner->inspection->blocks_cut += end != GX_BLOCK_ENDED;
    }
    if (end == GX_BLOCK_ENDED)
        check_undefined(self, &block, steps - left);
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
    /* Half of the budget is kept for later launches, which may be of other kernels. */
    gint64 budget = is_inspected ? BUDGET_STEPS : self->other_steps / 2;
    if (focus->only_block) {
        if (is_inspected && focus->block >= 0 && (double)focus->block < gx_shape_volume(grid))
            trace_block(focus->block, BUDGET_STEPS / 2, self);
    } else if (focus->full) {
        for (gint64 i = 0; (double)i < gx_shape_volume(grid) && !self->error; i++)
            trace_block(i, G_MAXINT64, self);
    } else if (budget >= LEAST_LAUNCH_STEPS) {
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
    self->ended = self->shuffling_blocks = 0;
    examiner->ledger = is_inspected ? self->ledger : NULL;
    examiner->findings->launch = self->launches;
    examiner->findings->grid = launch->grid;
    examiner->findings->block = launch->block;
    gx_regions_set_dynamic_bytes(examiner->regions, launch->shared_bytes);
    gx_races_begin_launch(examiner->races);
    if (is_inspected)
        describe_launch(self);

    gx_emulator_protect_constants(self->kernel->program, TRUE);
    trace_blocks(self, is_inspected);
    gx_emulator_protect_constants(self->kernel->program, FALSE);
    gboolean is_whole = (double)self->ended == gx_shape_volume(&launch->grid);
    examiner->inspection->sampled |= !is_whole;
    examiner->lacks_writes |= !is_whole;
    if (is_inspected) {
        examiner->inspection->is_whole = is_whole;
        gx_regions_report(examiner->regions);
    }
    self->kernel->has_run = TRUE;
    self->launches++;
    self->launch = NULL;
    if (!self->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&self->error));
    return FALSE;
}

/* `format` may have a %d, for the number of the line whose index is `line`. */
static void add_remark(GxInspection *inspection, gboolean applies, const char *format, int line)
{
    if (applies)
        g_ptr_array_add(
            inspection->remarks,
            g_strdup_printf(format, line < 0 ? 0 : (int)GX_LINE_AT(inspection, line)->line));
}

static gboolean has_finding(const GxInspection *inspection, GxFindingKind kind)
{
    gboolean found = FALSE;
    GX_FOR_ALL (GxFinding, finding, inspection->findings)
        found |= g_str_equal(finding->kind, gx_finding_kind_name(kind));
    return found;
}

static void add_remarks(const GxTracer *self, GxInspection *inspection)
{
    GxOddities odd = self->examiner.oddities;
    add_remark(inspection, odd.lanes_in_step >= 0,
               _("From line %d on, the lanes of a warp share volatile data and rely on moving in "
                 "step. Since Volta they need not: use shuffles, or __syncwarp() between the reads "
                 "and the writes."),
               odd.lanes_in_step);
    add_remark(
        inspection, odd.skipped_barrier >= 0,
        _("Some threads return before the barrier on line %d. The others go on without them."),
        odd.skipped_barrier);
    add_remark(inspection,
               odd.absent_lane >= 0 && !has_finding(inspection, GX_FINDING_UNDEFINED_SHUFFLE),
               _("The shuffle on line %d reads lanes that are not in its mask or are not running. "
                 "Those values are undefined, which is harmless only if they are discarded."),
               odd.absent_lane);
    add_remark(inspection, odd.short_mask >= 0 && odd.absent_lane < 0,
               _("The mask on line %d names lanes that never get there. A value shuffled from one "
                 "of them is undefined."),
               odd.short_mask);
    add_remark(inspection, self->stuck_line >= 0,
               _("On line %d, a block waited for a flag that no block before it had set, and was "
                 "not traced further."),
               self->stuck_line);
    add_remark(
        inspection, self->cut_line >= 0 && inspection->blocks_cut == inspection->blocks_traced,
        _("The trace was cut short at line %d, before any block had ended."), self->cut_line);
    add_remark(inspection, !inspection->sampled && gx_races_has_forgotten(self->examiner.races),
               _("There were too many accesses to remember, so a race between blocks far apart may "
                 "have been missed."),
               -1);
    add_remark(inspection, self->examiner.findings->is_full,
               _("There are more findings than are listed."), -1);
}

void gx_tracer_conclude(GxTracer *tracer, const char *fault)
{
    GxExaminer *examiner = &tracer->examiner;
    GxInspection *inspection = examiner->inspection;
    /* Once findings are muted, the fault may be due to the zeros in place of untraced results, and
     * so is not reported. */
    if (!examiner->findings->is_muted || !inspection->kernel)
        inspection->stopped = g_strdup(fault);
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
    self->other_steps = OTHER_LAUNCHES_STEPS;
    self->rerun_steps = RERUN_STEPS;
    self->stuck_line = self->cut_line = -1;
    self->examiner.oddities = (GxOddities){
        .skipped_barrier = -1, .short_mask = -1, .absent_lane = -1, .lanes_in_step = -1};
    gx_journal_init(&self->examiner.journal);
    double history = LEAST_HISTORY_BYTES + (settings->focus.full ? 7 * settings->footprint : 0);
    self->examiner.inspection = inspection;
    self->examiner.regions = gx_regions_new(inspection);
    self->examiner.races = gx_races_new((gsize)MIN(history, MOST_HISTORY_BYTES));
    self->examiner.findings = gx_findings_begin(inspection);
    self->ledger = gx_ledger_new(inspection, &settings->focus);
    self->kernels = g_ptr_array_new_with_free_func(g_free);
    return self;
}
