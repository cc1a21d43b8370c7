/* Judges each access of a warp: where it lands, whether it is a fault, and what it costs. */
#pragma once

#include "backend/emulator/abi.h"
#include "inspect/findings.h"
#include "inspect/journal.h"
#include "inspect/ledger.h"
#include "inspect/threads.h"

#define GX_LOADS_KEPT 8

/* What works on a GPU, but may not be meant. Each is the index of a line, or -1. */
typedef struct {
    int skipped_barrier; /* some threads have returned before it */
    int short_mask;      /* a shuffle or a vote names lanes that have ended */
    int absent_lane;     /* a shuffle reads a lane that takes no part */
    int lanes_in_step;   /* the first at which a warp's lanes share `volatile` data */
} GxOddities;

typedef struct {
    GxInspection *inspection;
    GxSymbols *symbols;
    GxVariables *variables;
    GxOverruns *overruns;
    GxHooks *hooks;
    GxRegions *regions;
    GxRaces *races;
    GxFindings *findings;
    GxLedger *ledger; /* NULL in any other launch than the inspected one */

    GxOddities oddities;
    gint64 extra_steps; /* what filling large arrays has cost, until the block is charged for it */

    /* See undefined.h. A rerun has no findings, and changes no figures. */
    GxJournal journal;
    gboolean is_rerun;
    GxSubstitution substitution;
    gboolean has_read_absent_lane; /* in this block */
    GxActor absent_reader;         /* the first that did */

    gboolean lacks_writes; /* an earlier launch was not traced to its end, or threads were lost */
    gint64 block, barriers;
    gboolean has_lost_threads; /* of this block, whose work the others will miss */
    struct {
        guintptr address, place;
        guint line;
    } last_loads[GX_WARP * GX_WARP][GX_LOADS_KEPT];
    guint8 n_loads[GX_WARP * GX_WARP]; /* counts round and round */
} GxExaminer;

typedef struct {
    GxEvent event;
    gsize bytes;
    guintptr place;
    guint line;
    gboolean is_ours; /* the prelude makes it, perhaps for ends of its own */
    guint warp;
    guint32 lanes;
    guintptr addresses[GX_WARP];
} GxAccess;

/* Gives the lanes that cannot go on. */
guint32 gx_examine(GxExaminer *examiner, const GxAccess *access);

/* A loop around atomicCAS, or a test before atomicMin or atomicMax, starts from a plain read that
 * may well be out of date. The thread is about to make such an atomic. */
void gx_examine_guess(GxExaminer *examiner, guint thread, guintptr address);
