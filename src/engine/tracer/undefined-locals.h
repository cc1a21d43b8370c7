/* Finds undefined values that reach global memory: those of local variables that were never set,
 * those shuffled from lanes that take no part, and those of memory that was never written.
 *
 * Correct kernels often compute with such a value and then discard it. So a block that has been
 * traced is run again from the same memory, with different values in place of the undefined ones.
 * If its results change, a binary search finds the variable or the shuffle that they depend on. */
#pragma once

#include "engine/tracer/lockstep-scheduler.h"

/* The most runs of a block that it takes to find that nothing depends on undefined values. */
#define GX_UNDEFINED_RUNS 4

/* Checks the block that has just been traced to its end in `steps` steps, and leaves memory as it
 * was. Returns the steps that this took. */
gint64 gx_undefined_locals_check(GxLockstep *lockstep, GxAccessChecker *checker,
                                 const GxBlockState *block, GxRunThread run, gint64 steps);

/* The same for the checker's `unwritten_reads`, each of which it judges in the finding log. */
gint64 gx_undefined_memory_check(GxLockstep *lockstep, GxAccessChecker *checker,
                                 const GxBlockState *block, GxRunThread run, gint64 steps);
