/* Turns the faults that the checks detect into the inspection's findings, each with its message.
 * Repeats of one fault at the same lines are counted in one finding. */
#pragma once

#include "engine/tracer/lane-access.h"
#include "engine/tracer/variable-overruns.h"

typedef struct {
    GxInspection *inspection;
    GArray *keys;                  /* one for each finding, by which its repeats are recognised */
    GHashTable *speculative_lines; /* the lines that read a value only to try an atomic on it */
    /* The indices of the shared arrays in which a thread waits for a volatile flag. Volatile
     * accesses to them are meant to meet, and are no race. */
    GHashTable *polled_arrays;
    gboolean is_full;               /* some findings have been left out */
    gboolean has_undefined_shuffle; /* one of the findings is of that kind */
    /* The threads are computing with zeros in place of untraced results, so no more findings are
     * added. */
    gboolean is_muted;
    gint64 launch;       /* the running launch's number */
    GxShape grid, block; /* the running launch's shape */
} GxFindingLog;

/* Returns a log that appends to the inspection's findings. The inspection must outlive it. */
GxFindingLog *gx_finding_log_new(GxInspection *inspection);
void gx_finding_log_free(GxFindingLog *log);

/* Reports an access outside a global or shared array. */
void gx_finding_log_out_of_bounds(GxFindingLog *log, const GxLaneAccess *access);

/* Reports an access whose offset is not a multiple of `alignment`. */
void gx_finding_log_misaligned(GxFindingLog *log, const GxLaneAccess *access, guint alignment);

/* Reports a read of bytes that nothing has written. An atomicExch often serves as a store, so its
 * finding is kept only if the read is judged to matter. */
void gx_finding_log_unwritten(GxFindingLog *log, const GxLaneAccess *access, gboolean is_exchange);

/* Notes whether the value of such a read has changed a block's results. A finding whose reads were
 * judged, and never mattered, becomes a remark. */
void gx_finding_log_judge_unwritten(GxFindingLog *log, const GxLaneAccess *access,
                                    gboolean matters);

/* Reports an access outside a local, `__constant__` or `__device__` array. */
void gx_finding_log_overrun(GxFindingLog *log, const GxLaneAccess *access,
                            const GxOverrun *overrun);

/* Reports a store to one of the operation's inputs. */
void gx_finding_log_changed_input(GxFindingLog *log, const GxLaneAccess *access);

/* These two report that what a block stores depends on an undefined value. See
 * undefined-locals.h. */
void gx_finding_log_undefined_shuffle(GxFindingLog *log, const GxLaneAccess *access);
void gx_finding_log_unset_variable(GxFindingLog *log, const GxLaneAccess *access,
                                   const GxVariableInfo *variable);

/* Reports a race with the earlier access by `other`. */
void gx_finding_log_race(GxFindingLog *log, const GxLaneAccess *access, const GxLaneAccess *other);

/* The ways in which threads can fail to meet at a barrier or a warp operation. */
typedef enum {
    GX_DIVERGENCE_SKIPPED,       /* the other threads have run to the kernel's end */
    GX_DIVERGENCE_OTHER_BARRIER, /* the other threads wait at another barrier */
    GX_DIVERGENCE_LANES_MISSING, /* lanes in a warp operation's mask never arrive */
    GX_DIVERGENCE_NOT_IN_MASK,   /* the mask leaves out the calling lane */
} GxDivergence;

/* `absent` is the number of threads that never arrive. `other` is used only for
 * GX_DIVERGENCE_OTHER_BARRIER, and is a thread at that barrier. */
void gx_finding_log_divergence(GxFindingLog *log, GxDivergence divergence,
                               const GxLaneAccess *access, const GxLaneAccess *other, guint absent);

/* Call it once, after the last launch. It removes the faults that turned out to be harmless, merges
 * findings that have one cause, and sorts causes before their consequences. */
void gx_finding_log_finish(GxFindingLog *log);
