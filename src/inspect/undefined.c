#include "inspect/undefined.h"

/* The values to substitute. As floats and as integers, the first is very large; the second very
 * negative or, if unsigned, larger still; and the third tiny. None is a NaN, so multiplying by zero
 * discards them, and none is zero, which could trap as a divisor. Local variables are filled with
 * the highest byte, so the third is only for shuffles. */
static const guint64 substitutes[GX_UNDEFINED_RUNS - 1] = {0x7e7e7e7e7e7e7e7eU, 0xfefefefefefefefeU,
                                                           1};

typedef struct {
    GxLockstep *lockstep;
    GxExaminer *examiner;
    const GxBlockState *block;
    GxRunThread run;
    gint64 limit, spent;
    guint64 usual; /* the hash of the block's results with nothing substituted */
} Rerun;

/* Runs the block, stores the hash of its results in `hash`, and undoes its stores. Returns FALSE if
 * the block did not end, or made too many stores to log. */
static gboolean run_again(Rerun *self, GxSubstitution substitution, guint64 *hash)
{
    GxExaminer *examiner = self->examiner;
    gint64 left = self->limit;
    examiner->substitution = substitution;
    gx_journal_restart(&examiner->journal);
    gx_regions_clear_shared(examiner->regions);
    GxBlockEnd end = gx_lockstep_run(self->lockstep, self->block, self->run, &left, NULL);
    self->spent += self->limit - left;
    *hash = gx_journal_undo(&examiner->journal);
    return end == GX_BLOCK_ENDED && !examiner->journal.is_incomplete;
}

static gboolean changes_results(Rerun *self, GxSubstitution substitution)
{
    guint64 hash = 0;
    return run_again(self, substitution, &hash) && hash != self->usual;
}

/* Narrows a substitution that changes the results down to one source, and reports that source. */
static void blame(Rerun *self, GxSubstitution found)
{
    GxExaminer *examiner = self->examiner;
    const GPtrArray *variables = examiner->variables->all;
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
        GxActor actor = examiner->absent_reader;
        actor.line = found.first - variables->len;
        gx_findings_undefined_shuffle(examiner->findings, &actor);
        return;
    }
    const GxDeclaration *variable = variables->pdata[found.first];
    GxActor actor = {.block = examiner->block,
                     .line = gx_symbols_line(examiner->symbols, variable->file, variable->line)};
    gx_findings_unset_variable(examiner->findings, &actor, variable);
}

gint64 gx_undefined_check(GxLockstep *lockstep, GxExaminer *examiner, const GxBlockState *block,
                          GxRunThread run, gint64 steps)
{
    Rerun self = {
        .lockstep = lockstep, .examiner = examiner, .block = block, .run = run, .limit = 2 * steps};
    guint runs = G_N_ELEMENTS(substitutes) - !examiner->has_read_absent_lane;
    GxSubstitution all = {.end = examiner->variables->all->len + examiner->inspection->lines->len};
    GxLedger *ledger = g_steal_pointer(&examiner->ledger);
    GxJournal traced = examiner->journal;
    gx_journal_undo(&traced);
    gx_journal_init(&examiner->journal);
    examiner->is_rerun = TRUE;

    gboolean has_ended = run_again(&self, (GxSubstitution){0}, &self.usual);
    for (guint i = 0; has_ended && i < runs; i++) {
        all.value = substitutes[i];
        if (changes_results(&self, all)) {
            blame(&self, all);
            break;
        }
    }

    examiner->is_rerun = FALSE;
    examiner->substitution = (GxSubstitution){0};
    examiner->ledger = ledger;
    gx_journal_clear(&examiner->journal);
    gx_journal_redo(&traced);
    examiner->journal = traced;
    return self.spent;
}
