/* A record of what a block has stored to global memory, by which it can be undone and redone. */
#pragma once

#include <glib.h>

typedef struct {
    GArray *entries;
    gboolean is_incomplete; /* there were too many stores to keep */
} GxJournal;

void gx_journal_init(GxJournal *journal);
void gx_journal_clear(GxJournal *journal);

/* Forgets the stores, and leaves memory as it is. */
void gx_journal_restart(GxJournal *journal);

/* Keeps what the bytes hold. Call it before they are written. */
void gx_journal_add(GxJournal *journal, guintptr address, gsize bytes);

/* Restores memory, and returns a hash of how it differed. The order of the stores, and values that
 * were overwritten later, make no difference to that. */
guint64 gx_journal_undo(GxJournal *journal);
void gx_journal_redo(GxJournal *journal);
