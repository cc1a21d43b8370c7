/* Collects the memory statistics of the inspected launch into the inspection: the counts of each
 * source line, the requests that are kept to be drawn, and which thread accessed which elements. */
#pragma once

#include "inspect/regions.h"

typedef struct GxLedger GxLedger;

/* The inspection must outlive the profiler. The options are copied. */
GxLedger *gx_ledger_new(GxInspection *inspection, const GxFocus *focus);
void gx_ledger_free(GxLedger *ledger);

void gx_ledger_begin_block(GxLedger *ledger, gint64 block);
void gx_ledger_end_block(GxLedger *ledger);

/* Adds the request to its line's counts. A copy is kept if it is the costliest of its line and
 * kind, or if it belongs to the warp that the options choose. */
void gx_ledger_add_request(GxLedger *ledger, const GxRequest *request);

/* Records one thread's access to global memory. `pc` identifies the instruction, and `offset` is in
 * bytes from the region's start. */
void gx_ledger_add_touch(GxLedger *ledger, guint thread, guintptr place, const GxRegion *region,
                         gsize offset, gsize bytes, gboolean writes);
