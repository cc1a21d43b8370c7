#include "engine/counter/launch-sampling.h"

#include "common/util/for-each.h"
#include "engine/counter/block-replay.h"
#include "engine/counter/busy-corner.h"
#include "engine/counter/thread-survey.h"

#include <glib/gi18n.h>
#include <math.h>

/* These are in the logs' effort, for a whole variant. */
#define EVEN_BUDGET 150000 /* while the blocks do the same */
#define UNEVEN_BUDGET 1500000
#define SURVEY_BUDGET 1000000
/* If a block takes more effort than this, the first block is not run again to see whether it does
 * more work than the others. */
#define MAX_PROBED_EFFORT 300000

#define MAX_BLOCKS 96
#define ENOUGH_EVEN_BLOCKS 6
#define FEWEST_BLOCKS_WITH_ATOMICS 3
/* Sampling ends once the mean work is known to within this share. */
#define ENOUGH_PRECISION 0.01
/* More turns than this for each block, and a loop around an atomic repeats because of the others.
 */
#define MAX_RETRIED_TURNS 4
/* A warp with no more instructions than this has only found that it has nothing to do. */
#define IDLE_WORK 30
/* The first block is treated apart if it does this many times the work of the lightest one. */
#define BUSY_FACTOR 1.5

typedef struct {
    const GxCountedKernel *kernel;
    GxShape grid; /* the part of the launch's that is sampled */
    double share;
    GxThreadLogs *logs;
    GxBlockReplay replay;
    GxThreadSurvey survey;
    double work, work_squares, busiest_warp_work;
    double path_cycles, longest_path_cycles;
    GxShape lightest; /* the sampled block with the least work */
    double least_work;
    gint64 block_effort;  /* of the last one */
    double compared_work; /* of the block that was compared with its neighbours */
} Sampling;

static void clear_sampling(Sampling *self)
{
    gx_thread_survey_clear(&self->survey);
    gx_block_replay_clear(&self->replay);
    gx_thread_logs_free(self->logs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampling, clear_sampling)

/* Each neighbour is the other block of an aligned pair, so that two blocks which share a sector are
 * found to do so wherever they are. */
static gboolean compare_neighbours(Sampling *self, const GxShape *position, GError **error)
{
    for (int axis = 0; axis < 3; axis++) {
        GxShape other = *position;
        other.n[axis] ^= 1;
        if (self->grid.n[axis] == 1)
            continue;
        if (other.n[axis] == self->grid.n[axis])
            other.n[axis] -= 2;
        if (!gx_thread_logs_run(self->logs, &other, -1, error))
            return FALSE;
        gx_block_footprint_compare(self->replay.footprint, self->logs, self->replay.threads, axis);
    }
    /* One more block shows whether addresses that have run off an array's end come round again. */
    GxShape later = *position;
    guint64 period = gx_block_footprint_period(self->replay.footprint);
    if (period == 0 || 2 * period > self->grid.n[0])
        return TRUE;
    later.n[0] = later.n[0] >= period ? later.n[0] - period : later.n[0] + period;
    if (!gx_thread_logs_run(self->logs, &later, -1, error))
        return FALSE;
    gx_block_footprint_compare_period(self->replay.footprint, self->logs, self->replay.threads);
    return TRUE;
}

static gboolean add_block(Sampling *self, const GxShape *position, GError **error)
{
    gint64 before = gx_thread_logs_effort(self->logs);
    if (!gx_thread_logs_run(self->logs, position, -1, error))
        return FALSE;
    self->block_effort = gx_thread_logs_effort(self->logs) - before;
    GxReplayedBlock block = gx_block_replay_add(&self->replay, self->logs);
    if (self->replay.totals.blocks == 1 || block.work < self->least_work) {
        self->lightest = *position;
        self->least_work = block.work;
    }
    self->work += block.work;
    self->work_squares += block.work * block.work;
    self->busiest_warp_work += block.busiest_warp_work;
    self->path_cycles += block.path_cycles;
    self->longest_path_cycles = fmax(self->longest_path_cycles, block.path_cycles);
    if (block.work <= 2 * self->compared_work)
        return TRUE;
    self->compared_work = block.work;
    return compare_neighbours(self, position, error);
}

/* Returns the standard error of the blocks' mean work, divided by that mean. */
static double find_error(const Sampling *self)
{
    double blocks = self->replay.totals.blocks,
           left_out = 1 - blocks / gx_shape_volume(&self->grid);
    if (blocks < 2 || self->work == 0)
        return 0;
    return sqrt(fmax(self->work_squares * blocks / (self->work * self->work) - 1, 0) /
                (blocks - 1) * left_out);
}

static gboolean has_enough(const Sampling *self, gint64 effort)
{
    double blocks = self->replay.totals.blocks, spent = (double)effort / self->share;
    if (blocks >= MAX_BLOCKS)
        return TRUE;
    if (blocks < FEWEST_BLOCKS_WITH_ATOMICS &&
        !gx_atomic_contention_is_empty(self->replay.contention))
        return FALSE;
    if (self->survey.threads == 0 && find_error(self) <= ENOUGH_PRECISION)
        return blocks >= ENOUGH_EVEN_BLOCKS ||
               spent >= (blocks < 2 ? UNEVEN_BUDGET / 2 : EVEN_BUDGET);
    return spent >= UNEVEN_BUDGET ||
           (blocks >= ENOUGH_EVEN_BLOCKS && find_error(self) <= ENOUGH_PRECISION);
}

static gboolean may_end_early(const GxCountedCode *code)
{
    GX_FOR_ALL (const GxCountedLoop, loop, code->loops)
        if (loop->may_end_early)
            return TRUE;
    return FALSE;
}

static gboolean sample_blocks(Sampling *self, GError **error)
{
    const GxShape *grid = &self->grid;
    double blocks = gx_shape_volume(grid);
    if (!self->kernel->can_wait &&
        (blocks > ENOUGH_EVEN_BLOCKS || may_end_early(self->kernel->code)) &&
        !gx_thread_survey_run(&self->survey, self->logs, self->kernel->code, grid,
                              self->replay.threads, (gint64)(SURVEY_BUDGET * self->share), error))
        return FALSE;
    gint64 start = gx_thread_logs_effort(self->logs);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint i = 0; g_hash_table_size(done) < blocks && i < 16 * MAX_BLOCKS; i++) {
        GxShape at =
            i == 0 && self->survey.threads > 0 ? self->survey.typical : gx_spread_block(grid, i);
        if (!g_hash_table_add(
                done, GSIZE_TO_POINTER(at.n[0] + grid->n[0] * (at.n[1] + grid->n[1] * at.n[2]))))
            continue;
        if (!add_block(self, &at, error))
            return FALSE;
        if (has_enough(self, gx_thread_logs_effort(self->logs) - start))
            break;
    }
    if (self->replay.totals.blocks == blocks && !self->survey.is_needed)
        self->survey.threads = 0;
    gx_thread_survey_apply(&self->survey, &self->replay.totals, self->replay.threads);
    return TRUE;
}

/* Starts afresh, but with the same logs, and samples only a part of the grid. */
static gboolean sample_again(Sampling *self, GxShape grid, GError **error)
{
    GxBlockReplay replay = gx_block_replay_new(self->kernel, self->replay.threads);
    gx_thread_survey_clear(&self->survey);
    gx_block_replay_clear(&self->replay);
    *self = (Sampling){.kernel = self->kernel,
                       .grid = grid,
                       .share = self->share,
                       .logs = self->logs,
                       .replay = replay};
    return sample_blocks(self, error);
}

/* If only a corner of the grid has work, samples that. Otherwise leaves `self` as it is. */
static gboolean sample_busy_corner(Sampling *self, double idle_work, GError **error)
{
    GxShape corner = self->grid;
    if (!gx_busy_corner_find(self->logs, self->kernel->code, self->replay.threads, idle_work,
                             &corner, error))
        return FALSE;
    for (guint i = 0; i < self->replay.totals.blocks; i++) {
        GxShape at = gx_spread_block(&self->grid, i);
        double work = 0;
        if ((at.n[0] >= corner.n[0] || at.n[1] >= corner.n[1] || at.n[2] >= corner.n[2]) &&
            !gx_busy_corner_probe(self->logs, self->kernel->code, &at, self->replay.threads, &work,
                                  error))
            return FALSE;
        if (work > idle_work)
            return TRUE;
    }
    return sample_again(self, corner, error);
}

/* An index that is too large, or that overflows, shows in the last block if anywhere. */
static gboolean check_last_block(Sampling *self, GError **error)
{
    const guint64 *grid = self->grid.n;
    return (double)self->block_effort > UNEVEN_BUDGET * self->share ||
           gx_thread_logs_run(self->logs, &(GxShape){3, {grid[0] - 1, grid[1] - 1, grid[2] - 1}},
                              -1, error);
}

/* The first block may be one of a few that have work, or have more than all the others. */
static gboolean check_first_block(Sampling *self, GError **error)
{
    const GxCountedCode *code = self->kernel->code;
    guint threads = self->replay.threads;
    double blocks = self->replay.totals.blocks, lightest = 0, first = 0;
    if (blocks == gx_shape_volume(&self->grid) || self->block_effort > MAX_PROBED_EFFORT)
        return TRUE;
    if (!gx_busy_corner_probe(self->logs, code, &self->lightest, threads, &lightest, error) ||
        !gx_busy_corner_probe(self->logs, code, &(GxShape){.rank = 3}, threads, &first, error))
        return FALSE;
    if (first <= BUSY_FACTOR * lightest && !code->has_untimed)
        return TRUE;
    GxBlockReplay apart = gx_block_replay_new(self->kernel, threads);
    self->longest_path_cycles =
        fmax(self->longest_path_cycles, gx_block_replay_add(&apart, self->logs).path_cycles);
    gboolean is_timed = gx_work_totals_check(&apart.totals, 1, error);
    gx_block_replay_clear(&apart);
    return is_timed && (first <= BUSY_FACTOR * lightest || lightest > IDLE_WORK ||
                        sample_busy_corner(self, BUSY_FACTOR * lightest, error));
}

/* Fails if a loop's length depends on what other blocks do to the same atomic. */
static gboolean check_atomic_loops(const Sampling *self, const GxLaunchCounts *counts,
                                   GError **error)
{
    const GxCountedCode *code = self->kernel->code;
    double blocks = gx_shape_volume(&counts->grid);
    for (guint i = 0; i < code->sites->len; i++) {
        const GxSite *site = GX_SITE_AT(code, i);
        if (self->replay.totals.sites[i].counts[GX_COUNT_ATOMIC_LINES] == 0 || site->loop < 0 ||
            !GX_COUNTED_LOOP_AT(code, site->loop)->ends_by_atomic)
            continue;
        if (site->is_associative || counts->busiest_address_turns > MAX_RETRIED_TURNS * blocks)
            return gx_fail(error, GX_ERROR_FAILED,
                           _("How often the loop around the atomic on line %d repeats depends on "
                             "the other threads, which the model cannot follow."),
                           g_array_index(code->lines, GxCodeLine, site->line).line);
    }
    return TRUE;
}

/* Returns what the survey makes of the sampled blocks' use of global memory. */
static double footprint_scale(const GxWorkTotals *totals)
{
    double sampled = 0, scaled = 0;
    for (const GxSiteTotals *site = totals->sites; site < totals->sites + totals->code->sites->len;
         site++) {
        double sectors = site->counts[GX_COUNT_NEW_LOAD_SECTORS] +
                         site->counts[GX_COUNT_NEW_STORE_SECTORS] +
                         site->counts[GX_COUNT_ATOMIC_SECTORS];
        sampled += sectors;
        scaled += sectors * site->scale;
    }
    return (sampled > 0 ? scaled / sampled : 1) / totals->blocks;
}

GxLaunchCounts *gx_sample_launch(const GxCountedKernel *kernel, const GxLaunch *launch,
                                 double share, GError **error)
{
    g_auto(Sampling) self = {
        .kernel = kernel,
        .grid = launch->grid,
        .share = share,
        .logs = gx_thread_logs_new(kernel, launch),
        .replay = gx_block_replay_new(kernel, (guint)gx_shape_volume(&launch->block))};
    const GxWorkTotals *totals = &self.replay.totals;
    g_autoptr(GxLaunchCounts) counts = gx_launch_counts_new();
    counts->kernel = g_strdup(kernel->entry);
    counts->block = launch->block;
    counts->registers = kernel->storage.registers;
    counts->local_bytes = kernel->storage.local_bytes;
    if (!sample_blocks(&self, error) || !check_first_block(&self, error) ||
        !check_last_block(&self, error) ||
        !gx_work_totals_check(totals, gx_shape_volume(&self.grid), error))
        return NULL;
    gx_work_totals_report(totals, counts);
    counts->grid = self.grid;
    counts->idle_blocks = gx_shape_volume(&launch->grid) - gx_shape_volume(&self.grid);
    gx_atomic_contention_report(self.replay.contention, counts);
    if (!check_atomic_loops(&self, counts, error))
        return NULL;

    double sums[GX_N_COUNTS];
    gx_launch_counts_sum(counts, sums);
    gx_block_footprint_report(self.replay.footprint, footprint_scale(totals), counts);
    counts->busiest_warp = self.work > 0 ? self.busiest_warp_work / self.work : 1;
    counts->longest_path =
        sums[GX_COUNT_WAITING] > 0 ? fmax(self.longest_path_cycles / sums[GX_COUNT_WAITING], 1) : 1;
    if (self.survey.is_needed)
        counts->longest_path = fmin(counts->longest_path, fmax(self.survey.longest, 1));
    counts->sampling_error = self.survey.threads > 0 ? self.survey.error : find_error(&self);
    return g_steal_pointer(&counts);
}
