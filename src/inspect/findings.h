/* Faults, put into words. Repeats of one fault at the same lines fold into one finding. */
#pragma once

#include "inspect/overruns.h"
#include "inspect/races.h"

typedef struct {
    GxInspection *inspection;
    GArray *keys;        /* one for each finding */
    GHashTable *guesses; /* lines that read a value only to try an atomic on it */
    gboolean is_full;    /* some have been left out */
    gboolean is_muted;   /* the threads compute with made-up values, so nothing more is added */
    gint64 launch;       /* that is running, */
    GxShape grid, block; /* and its shape */
} GxFindings;

GxFindings *gx_findings_begin(GxInspection *inspection);
void gx_findings_free(GxFindings *findings);

/* `region` is NULL for an address near no array. */
void gx_findings_stray(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                       guintptr address, gsize bytes);
void gx_findings_misaligned(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                            gsize offset, guint alignment);
void gx_findings_unwritten(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                           gsize offset);
void gx_findings_overrun(GxFindings *findings, const GxActor *actor, const GxOverrun *overrun);
void gx_findings_changed_input(GxFindings *findings, const GxActor *actor, const GxRegion *region,
                               gsize offset);

/* What the actor's block stores depends on an undefined value: see undefined.h. */
void gx_findings_undefined_shuffle(GxFindings *findings, const GxActor *actor);
void gx_findings_unset_variable(GxFindings *findings, const GxActor *actor,
                                const GxDeclaration *variable);

void gx_findings_race(GxFindings *findings, const GxActor *actor, const GxActor *other,
                      const GxRegion *region, gsize offset);

typedef enum {
    GX_SPLIT_PASSED_BY,     /* the others have run to the kernel's end */
    GX_SPLIT_OTHER_BARRIER, /* they wait at `other`'s line */
    GX_SPLIT_LANES_MISSING, /* of a warp operation's mask */
    GX_SPLIT_NOT_IN_MASK,   /* the actor's own lane */
} GxSplit;

/* `absent` counts the threads that are missing, of which `other` is one. */
void gx_findings_split(GxFindings *findings, GxSplit split, const GxActor *actor,
                       const GxActor *other, guint absent);

/* Drops what has turned out to be no fault, folds findings that have one cause, and lists causes
 * before their consequences. */
void gx_findings_conclude(GxFindings *findings);
