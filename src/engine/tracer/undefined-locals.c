#include "engine/tracer/undefined-locals.h"

#define MAX_JUDGED_LINES 8 /* of those that read unwritten memory in one block */

/* The values to substitute. As floats and as integers, the first is very large; the second very
 * negative or, if unsigned, larger still; and the third tiny. None is a NaN, so multiplying by zero
 * discards them, and none is zero, which could trap as a divisor. Local variables are filled with
 * the highest byte, so the third is only for shuffles. */
static const guint64 substitutes[GX_UNDEFINED_RUNS - 1] = {0x7e7e7e7e7e7e7e7eU, 0xfefefefefefefefeU,
                                                           1};
/* The bytes to fill unwritten memory with. It may hold anything, so the second makes a NaN. */
static const guint8 fillings[GX_UNDEFINED_RUNS - 1] = {0x7e, 0xff, 0x01};

typedef struct {
    GxLockstep *lockstep;
    GxAccessChecker *checker;
    const GxBlockState *block;
    GxRunThread run;
    gint64 limit, spent;
    guint64 baseline; /* the hash of the block's results with nothing substituted */
    /* The memory that the reads at this one's line and array have read is filled; or none is. */
    const GxLaneAccess *filled;
    guint8 filling;
    GxAccessProfiler *profiler; /* these two are set aside during the reruns */
    GxUndoLog traced;
} Rerun;

static gboolean are_alike(const GxLaneAccess *a, const GxLaneAccess *b)
{
    return a->line == b->line && a->region == b->region;
}

static void fill_unwritten(const Rerun *self)
{
    GX_FOR_ALL (const GxUnwrittenRead, read, self->checker->unwritten_reads) {
        if (!are_alike(&read->access, self->filled))
            continue;
        char *start = read->access.region->start + read->access.offset;
        if (!read->access.region->is_shared)
            gx_undo_log_add(&self->checker->undo_log, (guintptr)start, read->bytes);
        memset(start, self->filling, read->bytes);
    }
}

/* Global memory that the block has only read is no result of it, so its filling is taken back. */
static void empty_unwritten(const Rerun *self)
{
    GX_FOR_ALL (const GxUnwrittenRead, read, self->checker->unwritten_reads) {
        const GxLaneAccess *access = &read->access;
        if (!are_alike(access, self->filled) || access->region->is_shared ||
            access->flags & GX_ACCESS_WRITES)
            continue;
        guint8 *start = (guint8 *)access->region->start + access->offset;
        if (*start == self->filling && memcmp(start, start + 1, read->bytes - 1) == 0)
            memset(start, 0, read->bytes);
    }
}

/* Runs the block, stores the hash of its results in `hash`, and undoes its stores. Returns FALSE if
 * the block did not end, or made too many stores to log. */
static gboolean run_again(Rerun *self, GxSubstitution substitution, guint64 *hash)
{
    GxAccessChecker *checker = self->checker;
    gint64 left = self->limit;
    checker->substitution = substitution;
    gx_undo_log_restart(&checker->undo_log);
    gx_memory_map_clear_shared(checker->memory);
    if (self->filled)
        fill_unwritten(self);
    GxBlockEnd end = gx_lockstep_run(self->lockstep, self->block, self->run, &left, NULL);
    self->spent += self->limit - left;
    if (self->filled)
        empty_unwritten(self);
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

/* Undoes the traced block's stores, and runs it for the baseline. Returns whether that ended. */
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

/* Returns the steps that the reruns took. */
static gint64 end_reruns(Rerun *self)
{
    GxAccessChecker *checker = self->checker;
    checker->is_rerun = checker->has_lost_threads = FALSE;
    checker->substitution = (GxSubstitution){0};
    checker->profiler = self->profiler;
    gx_undo_log_clear(&checker->undo_log);
    gx_undo_log_redo(&self->traced);
    checker->undo_log = self->traced;
    return self->spent;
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
    return end_reruns(&self);
}

/* Returns whether other values in the filled memory change the results, take a thread outside an
 * array, or keep the block from ending. */
static gboolean filling_matters(Rerun *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fillings); i++) {
        guint64 hash = 0;
        self->filling = fillings[i];
        self->checker->has_lost_threads = FALSE;
        if (!run_again(self, (GxSubstitution){0}, &hash) || hash != self->baseline ||
            self->checker->has_lost_threads)
            return TRUE;
    }
    return FALSE;
}

gint64 gx_undefined_memory_check(GxLockstep *lockstep, GxAccessChecker *checker,
                                 const GxBlockState *block, GxRunThread run, gint64 steps)
{
    Rerun self = {
        .lockstep = lockstep, .checker = checker, .block = block, .run = run, .limit = 2 * steps};
    g_autoptr(GPtrArray) judged = g_ptr_array_new();
    guint64 hash = 0;
    /* Nothing can be told of a block whose results differ from run to run. */
    gboolean is_steady = begin_reruns(&self) && run_again(&self, (GxSubstitution){0}, &hash) &&
                         hash == self.baseline;
    GX_FOR_ALL (GxUnwrittenRead, read, checker->unwritten_reads) {
        if (!is_steady || judged->len == MAX_JUDGED_LINES ||
            g_ptr_array_find_with_equal_func(judged, &read->access, (GEqualFunc)are_alike, NULL))
            continue;
        g_ptr_array_add(judged, &read->access);
        self.filled = &read->access;
        gx_finding_log_judge_unwritten(checker->findings, &read->access, filling_matters(&self));
    }
    return end_reruns(&self);
}
