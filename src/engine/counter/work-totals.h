/* The sums over the sampled blocks of one launch, for each site and each instruction. */
#pragma once

#include "engine/counter/code/counted-code.h"

/* Returns the cycles that a step takes on a recent card. They only decide which chain is the
 * longest; the model then uses the chosen card's. */
double gx_typical_latency(GxPathStep step);

typedef struct {
    double warps, lanes;          /* how often each has run it */
    double counts[GX_N_COUNTS];   /* of its access */
    double path[GX_N_PATH_STEPS]; /* the same, on the critical path */
    double scale; /* the site's work in an average block, divided by that in a sampled one */
} GxSiteTotals;

typedef struct {
    const GxCountedCode *code;
    double blocks;
    GxSiteTotals *sites;
    double *path_amounts; /* for each instruction: how many of it are on the critical path */
} GxWorkTotals;

GxWorkTotals gx_work_totals_new(const GxCountedCode *code);
void gx_work_totals_clear(GxWorkTotals *totals);

/* Fails if so many blocks like the sampled ones would do something whose time the model cannot
 * tell. */
gboolean gx_work_totals_check(const GxWorkTotals *totals, double blocks, GError **error);

/* Sets the lines and the path of `counts` to those of an average block. */
void gx_work_totals_report(const GxWorkTotals *totals, GxLaunchCounts *counts);
