/* Turns the faults that the checks detect into the inspection's findings, each with its message.
 * Repeats of one fault at the same lines are counted in one finding. */
#pragma once

#include "inspect/overruns.h"
#include "inspect/races.h"

typedef struct {
    GxInspection *inspection;
    GArray *keys;        /* one for each finding, by which its repeats are recognised */
    GHashTable *guesses; /* the lines that read a value only to try an atomic on it */
    gboolean is_full;    /* some findings have been left out */
    /* The threads are computing with zeros in place of untraced results, so no more findings are
     * added. */
    gboolean is_muted;
    gint64 launch;       /* the running launch's number */
    GxShape grid, block; /* the running launch's shape */
} GxFindings;

/* Returns a log that appends to the inspection's findings. The inspection must outlive it. */
GxFindings *gx_findings_begin(GxInspection *inspection);
void gx_findings_free(GxFindings *findings);

/* Reports an access outside a global or shared array. `region` is NULL if the address is near no
 * array. */
void gx_findings_stray(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                       guintptr address, gsize bytes);

/* Reports an access whose `offset`, in bytes, is not a multiple of `alignment`. */
void gx_findings_misaligned(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                            gsize offset, guint alignment);

/* Reports a read of bytes that nothing has written. */
void gx_findings_unwritten(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                           gsize offset);

/* Reports an access outside a local, `__constant__` or `__device__` array. */
void gx_findings_overrun(GxFindings *findings, const GxActor *actor, const GxOverrun *overrun);

/* Reports a store to one of the operation's inputs. */
void gx_findings_changed_input(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                               gsize offset);

/* These two report that what the accessor's block stores depends on an undefined value. See
 * undefined-values.h. */
void gx_findings_undefined_shuffle(GxFindings *findings, const GxActor *actor);
void gx_findings_unset_variable(GxFindings *findings, const GxActor *actor,
                                const GxDeclaration *variable);

/* Reports a race with the earlier access by `other`. */
void gx_findings_race(GxFindings *findings, const GxActor *actor, const GxActor *other,
                      const GxRegion *region, gsize offset);

/* The ways in which threads can fail to meet at a barrier or a warp operation. */
typedef enum {
    GX_SPLIT_PASSED_BY,     /* the other threads have run to the kernel's end */
    GX_SPLIT_OTHER_BARRIER, /* the other threads wait at another barrier */
    GX_SPLIT_LANES_MISSING, /* lanes in a warp operation's mask never arrive */
    GX_SPLIT_NOT_IN_MASK,   /* the mask leaves out the calling lane */
} GxSplit;

/* `absent` is the number of threads that never arrive. `other` is used only for
 * GX_SPLIT_OTHER_BARRIER, and is a thread at that barrier. */
void gx_findings_split(GxFindings *findings, GxSplit split, const GxActor *actor,
                       const GxActor *other, guint absent);

/* Call it once, after the last launch. It removes the races that turned out to be harmless, merges
 * findings that have one cause, and sorts causes before their consequences. */
void gx_findings_conclude(GxFindings *findings);
