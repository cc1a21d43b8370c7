/* A log of what a block has stored to global memory, so that its stores can be undone and
 * redone. */
#pragma once

#include <glib.h>

typedef struct {
    GArray *entries;
    gboolean is_incomplete; /* there were too many stores to keep */
} GxJournal;

void gx_journal_init(GxJournal *journal);
void gx_journal_clear(GxJournal *journal);

/* Empties the log, and leaves memory as it is. */
void gx_journal_restart(GxJournal *journal);

/* Saves the present value of these bytes. Call it before they are written. */
void gx_journal_add(GxJournal *journal, guintptr address, gsize bytes);

/* Restores memory to its state before the logged stores, and returns a hash of their net effect.
 * The hash does not depend on the order of the stores, or on values that were overwritten later. */
guint64 gx_journal_undo(GxJournal *journal);

/* Makes the stores again, after gx_journal_undo(). */
void gx_journal_redo(GxJournal *journal);
