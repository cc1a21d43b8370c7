#include "engine/tracer/undefined-locals.h"

/* The values to substitute. As floats and as integers, the first is very large; the second very
 * negative or, if unsigned, larger still; and the third tiny. None is a NaN, so multiplying by zero
 * discards them, and none is zero, which could trap as a divisor. Local variables are filled with
 * the highest byte, so the third is only for shuffles. */
static const guint64 substitutes[GX_UNDEFINED_RUNS - 1] = {0x7e7e7e7e7e7e7e7eU, 0xfefefefefefefefeU,
                                                           1};

typedef struct {
    GxLockstep *lockstep;
    GxAccessChecker *checker;
    const GxBlockState *block;
    GxRunThread run;
    gint64 limit, spent;
    guint64 baseline;   /* the hash of the block's results with nothing substituted */
    guint8 shared_byte; /* what all shared memory holds at the block's start */
    /* These are the checker's, and are put aside meanwhile. */
    GxAccessProfiler *profiler;
    GxUndoLog traced;
} Rerun;

/* Runs the block, stores the hash of its results in `hash`, and undoes its stores. Returns FALSE if
 * the block did not end, or made too many stores to log. */
static gboolean run_again(Rerun *self, GxSubstitution substitution, guint64 *hash)
{
    GxAccessChecker *checker = self->checker;
    gint64 left = self->limit;
    checker->substitution = substitution;
    gx_undo_log_restart(&checker->undo_log);
    gx_memory_map_clear_shared(checker->memory);
    GX_FOR_PTRS (const GxMemoryRegion, region, checker->memory->list)
        if (region->is_shared && self->shared_byte != 0)
            memset(region->start, self->shared_byte, region->bytes);
    GxBlockEnd end = gx_lockstep_run(self->lockstep, self->block, self->run, &left, NULL);
    self->spent += self->limit - left;
    *hash = gx_undo_log_undo(&checker->undo_log);
    return end == GX_BLOCK_ENDED && !checker->undo_log.is_incomplete;
}

static gboolean changes_results(Rerun *self, GxSubstitution substitution)
{
    guint64 hash = 0;
    return run_again(self, substitution, &hash) && hash != self->baseline;
}

/* Narrows a substitution that changes the results down to one source, and reports that source. */
static void bisect(Rerun *self, GxSubstitution found)
{
    GxAccessChecker *checker = self->checker;
    const GPtrArray *variables = checker->variables->all;
    /* A kernel that stores the clock has different results every time, even with no
     * substitution. */
    if (changes_results(self, (GxSubstitution){0}))
        return;
    while (found.end - found.first > 1) {
        GxSubstitution lower = found;
        lower.end = (found.first + found.end) / 2;
        if (changes_results(self, lower))
            found = lower;
        else
            found.first = lower.end;
    }
    if (!changes_results(self, found))
        return;
    if (found.first >= variables->len) {
        GxLaneAccess where = checker->absent_reader;
        where.line = found.first - variables->len;
        gx_finding_log_undefined_shuffle(checker->findings, &where);
        return;
    }
    const GxVariableInfo *variable = variables->pdata[found.first];
    guint line = gx_symbols_line(checker->symbols, variable->file, variable->line);
    GxLaneAccess where = {.block = checker->block, .line = line};
    gx_finding_log_unset_variable(checker->findings, &where, variable);
}

/* Undoes the traced block's stores, and runs it for the baseline. Returns whether it ended. */
static gboolean begin_reruns(Rerun *self)
{
    GxAccessChecker *checker = self->checker;
    self->profiler = g_steal_pointer(&checker->profiler);
    self->traced = checker->undo_log;
    gx_undo_log_undo(&self->traced);
    gx_undo_log_init(&checker->undo_log);
    checker->is_rerun = TRUE;
    return run_again(self, (GxSubstitution){0}, &self->baseline);
}

static void end_reruns(Rerun *self)
{
    GxAccessChecker *checker = self->checker;
    checker->is_rerun = FALSE;
    checker->substitution = (GxSubstitution){0};
    checker->profiler = self->profiler;
    gx_undo_log_clear(&checker->undo_log);
    gx_undo_log_redo(&self->traced);
    checker->undo_log = self->traced;
}

gint64 gx_undefined_locals_check(GxLockstep *lockstep, GxAccessChecker *checker,
                                 const GxBlockState *block, GxRunThread run, gint64 steps)
{
    Rerun self = {
        .lockstep = lockstep, .checker = checker, .block = block, .run = run, .limit = 2 * steps};
    guint runs = G_N_ELEMENTS(substitutes) - !checker->has_read_absent_lane;
    GxSubstitution all = {.end = checker->variables->all->len + checker->inspection->lines->len};
    gboolean has_ended = begin_reruns(&self);
    for (guint i = 0; has_ended && i < runs; i++) {
        all.value = substitutes[i];
        if (changes_results(&self, all)) {
            bisect(&self, all);
            break;
        }
    }
    end_reruns(&self);
    return self.spent;
}

gboolean gx_undefined_shared_is_discarded(GxLockstep *lockstep, GxAccessChecker *checker,
                                          const GxBlockState *block, GxRunThread run, gint64 steps)
{
    /* As integers and as floats, these make a large positive and a large negative number. */
    static const guint8 bytes[] = {0x4b, 0xcb};
    Rerun self = {
        .lockstep = lockstep, .checker = checker, .block = block, .run = run, .limit = 2 * steps};
    gboolean is_discarded = begin_reruns(&self);
    for (gsize i = 0; is_discarded && i < G_N_ELEMENTS(bytes); i++) {
        guint64 hash = 0;
        self.shared_byte = bytes[i];
        is_discarded = run_again(&self, (GxSubstitution){0}, &hash) && hash == self.baseline;
    }
    end_reruns(&self);
    return is_discarded;
}
