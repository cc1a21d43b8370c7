/* Runs a block as a GPU does: the lanes of a warp take each step together.
 *
 * Every thread stops before each access and at the head of each branch. The lanes that stand
 * earliest in the code go next, so lanes that have parted come together again where their paths
 * do. That relies on code compiled without optimisation, which keeps the order of the source. */
#pragma once

#include "inspect/examiner.h"

typedef struct GxLockstep GxLockstep;

/* There can be only one at a time. */
GxLockstep *gx_lockstep_new(GxExaminer *examiner);
void gx_lockstep_free(GxLockstep *lockstep);

typedef enum {
    GX_BLOCK_ENDED,
    GX_BLOCK_CUT,   /* it used up its steps */
    GX_BLOCK_STUCK, /* it waits for a flag that none of its threads will set */
    GX_BLOCK_FAILED,
} GxBlockEnd;

/* Takes the steps that its threads make off `steps`. */
GxBlockEnd gx_lockstep_run(GxLockstep *lockstep, const GxBlockState *block, GxRunThread run,
                           gint64 *steps, GError **error);

/* The index of the line at which a thread of the last block stands, if that did not end. */
guint gx_lockstep_current_line(const GxLockstep *lockstep);
