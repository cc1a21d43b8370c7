/* The figures of the inspected launch: each line's counts, some requests, and who touched what. */
#pragma once

#include "inspect/regions.h"

typedef struct GxLedger GxLedger;

GxLedger *gx_ledger_new(GxInspection *inspection, const GxFocus *focus);
void gx_ledger_free(GxLedger *ledger);

void gx_ledger_begin_block(GxLedger *ledger, gint64 block);
void gx_ledger_end_block(GxLedger *ledger);

void gx_ledger_add_request(GxLedger *ledger, const GxRequest *request);

/* One thread's access to global memory. */
void gx_ledger_add_touch(GxLedger *ledger, guint thread, guintptr place, const GxRegion *region,
                         gsize offset, gsize bytes, gboolean writes);
