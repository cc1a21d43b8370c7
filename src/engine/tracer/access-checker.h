/* Checks each memory access of a warp: finds the array that it falls in, reports whatever is wrong
 * with it to the finding log, and passes it to the profiler to be counted. */
#pragma once

#include "engine/tracer/access-profiler.h"
#include "engine/tracer/finding-log.h"
#include "engine/tracer/memory/undo-log.h"
#include "engine/tracer/races.h"
#include "engine/tracer/threads.h"

/* How many of each thread's latest loads are remembered. */
#define GX_LOADS_KEPT 8

/* The lines that get a remark: something there works on a GPU but may be a mistake, or was not
 * traced. Each member is an index into the inspection's lines, or -1. */
typedef struct {
    int skipped_barrier; /* a barrier that some threads have returned before */
    int short_mask;      /* a shuffle or vote whose mask names lanes that have ended */
    int absent_lane;     /* a shuffle that reads a lane which takes no part */
    int lanes_in_step;   /* the first where a warp's lanes share `volatile` data */
    int same_stores;     /* the first where threads store the same value to one place */
    int stuck;           /* where a block waited for a flag that nothing set */
    int cut;             /* where a block of the inspected launch ran out of steps */
} GxRemarkLines;

/* A load that a thread has made. */
typedef struct {
    guintptr address, pc;
    guint line;
} GxRecentLoad;

/* A thread's latest access to shared memory if that is a volatile load, and else all zeros. */
typedef struct {
    guintptr address, pc;
    gint64 block, barriers;
} GxPolledFlag;

/* A read of bytes that nothing has written, which may not matter. */
typedef struct {
    GxLaneAccess access;
    gsize bytes;
} GxUnwrittenRead;

/* A store that races with another, and is about to be made. It is harmless if it leaves its bytes
 * as they are. */
typedef struct {
    GxLaneAccess access, other;
    gsize bytes; /* 0 if there is no such store */
    gboolean has_waited_for_load;
} GxRacingStore;

/* The state that all the checks share. The tracer fills it in, and frees its members. */
typedef struct {
    GxInspection *inspection;
    GxSymbols *symbols;
    GxVariables *variables;
    GxOverruns *overruns;
    GxTraceHooks *hooks;
    GxMemoryMap *memory;
    GxRaces *races;
    GxFindingLog *findings;
    GxAccessProfiler *profiler; /* NULL unless the running launch is the inspected one */
    gboolean has_other_memory, allows_harmless_faults; /* as in GxTracerSettings */

    GxRemarkLines remark_lines;
    gint64 extra_steps; /* work that the block's budget has not been charged for yet */

    /* For running a block again: see undefined-locals.h. A rerun reports no findings and changes no
     * counts. */
    GxUndoLog undo_log;
    gboolean is_rerun;
    GxSubstitution substitution;
    gboolean has_read_absent_lane; /* some shuffle in this block has read an absent lane */
    GxLaneAccess absent_reader;    /* the first thread whose shuffle did */
    GArray *unwritten_reads;       /* GxUnwrittenRead, of this block */

    /* Memory lacks some stores, because a launch was not traced to its end or threads were ended
     * early. */
    gboolean lacks_writes;
    gint64 block, barriers; /* the running block, and how many barriers it has passed */
    /* A fault has ended threads of this block early, so the other threads will miss their work. */
    gboolean has_lost_threads;
    GxPolledFlag polled[GX_MAX_THREADS];
    GxRecentLoad last_loads[GX_MAX_THREADS][GX_LOADS_KEPT];
    guint8 n_loads[GX_MAX_THREADS];         /* wraps around; indexes `last_loads` as a ring */
    gboolean is_exchanging[GX_MAX_THREADS]; /* the thread's next atomic is an atomicExch */
    GxRacingStore racing_stores[GX_MAX_THREADS];
} GxAccessChecker;

/* One load, store or atomic that several lanes of a warp make together. */
typedef struct {
    GxEvent event;
    gsize bytes;
    guintptr pc;
    guint line;          /* an index into the inspection's lines */
    gboolean in_prelude; /* the prelude makes it, perhaps to its own data */
    guint warp;
    guint32 lanes; /* a bit for each lane that takes part */
    guintptr addresses[GX_WARP];
} GxWarpAccess;

/* Checks the access before it is made. Returns a mask of the lanes that must not make it, and whose
 * threads must end. */
guint32 gx_access_checker_check(GxAccessChecker *checker, const GxWarpAccess *group);

/* Tells the checker that the thread is about to make an atomicCAS, atomicMin or atomicMax at
 * `address`. Such an atomic often follows a plain read of the same address, which may safely be out
 * of date, so that read is not reported as a race. */
void gx_access_checker_note_speculative_read(GxAccessChecker *checker, guint thread,
                                             guintptr address);

/* Runs a thread that has an entry in `racing_stores` to its next stop, and reports the race if its
 * store changes the bytes. */
void gx_access_checker_resume_store(GxAccessChecker *checker, GxThreads *threads, GxThread *thread);
