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

/* What works on a GPU, but may not be meant. Each is the index of a line, or -1. */
typedef struct {
    int skipped_barrier; /* some threads have returned before it */
    int short_mask;      /* a shuffle or a vote names lanes that have ended */
} GxOddities;

GxOddities gx_lockstep_oddities(const GxLockstep *lockstep);
