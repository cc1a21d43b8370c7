/* Runs a block as a GPU does: the lanes of a warp take each step together.
 *
 * Every thread stops before each access and at the head of each branch. The lanes that stand
 * earliest in the code go next, so lanes that have diverged come together again where their paths
 * do. That relies on code compiled without optimisation, which keeps the order of the source. */
#pragma once

#include "engine/tracer/access-checker.h"

typedef struct GxLockstep GxLockstep;

/* Only one may exist at a time. The checker must have its symbols already, and must outlive it. */
GxLockstep *gx_lockstep_new(GxAccessChecker *checker);
void gx_lockstep_free(GxLockstep *lockstep);

typedef enum {
    GX_BLOCK_ENDED,
    GX_BLOCK_CUT,   /* it used up its steps */
    GX_BLOCK_STUCK, /* it waits for a flag that none of its threads will set */
    GX_BLOCK_FAILED,
} GxBlockEnd;

/* Runs one block until it ends or `*steps` is used up, and subtracts the steps that its threads
 * take. `error` is set only for GX_BLOCK_FAILED. */
GxBlockEnd gx_lockstep_run(GxLockstep *lockstep, const GxBlockState *block, GxRunThread run,
                           gint64 *steps, GError **error);

/* After a block that did not end, returns the index of the line at which one of its threads
 * stands. */
guint gx_lockstep_current_line(const GxLockstep *lockstep);
