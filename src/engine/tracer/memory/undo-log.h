/* A log of what a block has stored to global memory, so that its stores can be undone and
 * redone. */
#pragma once

#include <glib.h>

typedef struct {
    GArray *entries;
    gboolean is_incomplete; /* there were too many stores to keep */
} GxUndoLog;

void gx_undo_log_init(GxUndoLog *undo_log);
void gx_undo_log_clear(GxUndoLog *undo_log);

/* Empties the log, and leaves memory as it is. */
void gx_undo_log_restart(GxUndoLog *undo_log);

/* Saves the present value of these bytes. Call it before they are written. */
void gx_undo_log_add(GxUndoLog *undo_log, guintptr address, gsize bytes);

/* Restores memory to its state before the logged stores, and returns a hash of their net effect.
 * The hash does not depend on the order of the stores, or on values that were overwritten later. */
guint64 gx_undo_log_undo(GxUndoLog *undo_log);

/* Makes the stores again, after gx_undo_log_undo(). */
void gx_undo_log_redo(GxUndoLog *undo_log);
