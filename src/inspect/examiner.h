/* Judges each access of a warp: where it lands, whether it is a fault, and what it costs. */
#pragma once

#include "backend/emulator/abi.h"
#include "inspect/findings.h"
#include "inspect/ledger.h"

#define GX_LOADS_KEPT 8

typedef struct {
    GxInspection *inspection;
    GxSymbols *symbols;
    GxHooks *hooks;
    GxRegions *regions;
    GxRaces *races;
    GxFindings *findings;
    GxLedger *ledger; /* NULL in any other launch than the inspected one */

    gboolean lacks_writes; /* an earlier launch was not traced to its end */
    gint64 block, barriers;
    gboolean has_lost_threads; /* of this block, whose work the others will miss */
    struct {
        guintptr address;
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
