/* Runs a launch on all cores. Both the emulator's back end and the runtime of whole programs use
 * it. It has host threads of its own, so a program's use of OpenMP does not affect it. */
#pragma once

#include "engine/emulator/abi.h"

#include <glib.h>

typedef struct {
    unsigned grid[3], block[3]; /* none is 0, and a block has at most 1,024 threads */
    gsize shared_bytes;         /* of dynamic shared memory, at most GX_DYNAMIC_SHARED_BYTES */
    void **arguments;
    GxRunThreads run;
    gboolean is_cooperative; /* its threads may wait for the whole grid */
    /* The launch ends at the first barrier that breaks CUDA's rules. Otherwise it goes on if it
     * can, as on a GPU. */
    gboolean stops_at_broken_barrier;
    /* It runs beside another launch, one of whose threads waits for it. The caller is a host thread
     * that takes no part in that launch, and runs all the blocks itself. */
    gboolean is_nested;
} GxGrid;

typedef enum {
    GX_GRID_DONE,
    GX_GRID_BROKEN_BARRIER,  /* the threads of a block did not all wait at the same barrier */
    GX_GRID_STUCK,           /* threads wait for others that can never arrive */
    GX_GRID_NOT_COOPERATIVE, /* a thread waits for the grid, which this launch does not allow */
    GX_GRID_NO_MEMORY,       /* for the threads' stacks */
    GX_GRID_ENDED,           /* by gx_grid_end() */
} GxGridStatus;

/* A thread of a launch. */
typedef struct {
    unsigned block[3], thread[3];
    /* FALSE in most blocks of a program's large launch. Its loop over threads is faster for not
     * keeping count in memory. */
    gboolean is_thread_known;
    guint64 n_barriers; /* that its block has passed; only gx_grid_locate() sets this */
} GxGridPlace;

/* `thread` is its number in the block, or GX_UNKNOWN_THREAD. */
GxGridPlace gx_grid_place_of(const GxBlockState *block, unsigned thread);

typedef struct {
    GxGridStatus status;
    char *message; /* what went wrong, as whole sentences; NULL if the launch is done or ended */
    GxGridPlace place; /* the thread that it is about */
    const void *code;  /* an address within the wait that it is about, or NULL */
    int line;          /* of that wait if it is a barrier, or else 0 */
    char *remark;      /* says that threads return before a barrier; or NULL */
} GxGridOutcome;

void gx_grid_outcome_clear(GxGridOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxGridOutcome, gx_grid_outcome_clear)

/* Runs the launch to its end, and fills in `outcome`. Returns whether its status is GX_GRID_DONE.
 *
 * Any host thread may call this, and takes part in the work; calls run one at a time. A kernel's
 * thread must not call it, so a launch from a kernel has to be put off until its parent has ended.
 * Every host thread that takes part has a stack for signal handlers (SA_ONSTACK). */
gboolean gx_grid_run(const GxGrid *grid, GxGridOutcome *outcome);

/* A signal handler may call the following functions too. */

/* Returns whether the caller is a kernel's thread, or has interrupted one. If so, it fills in
 * `place`, which may be NULL. */
gboolean gx_grid_locate(GxGridPlace *place);

/* Returns whether gx_grid_locate() has returned TRUE since the last call of this. All that serves a
 * kernel's thread asks that first, so it shows whether one has printed, faulted or called out. */
gboolean gx_grid_take_was_located(void);

/* Ends the launch with GX_GRID_ENDED, and does not return. gx_grid_locate() must be TRUE. The other
 * cores stop after their present block, or at its next wait, and may call this too until then. */
void gx_grid_end(void);

/* Gives the number of blocks of the running launch that have been started, and of all its blocks.
 * Both are 0 between launches. Any thread may call this. */
void gx_grid_progress(guint64 *started, guint64 *total);
