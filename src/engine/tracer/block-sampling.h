/* Chooses which blocks of a launch to trace within a budget of steps, and how many steps each
 * gets. */
#pragma once

#include "common/util/shape.h"

/* Traces one block for at most `steps`. Returns the steps that it took, or -1 to end the launch. */
typedef gint64 (*GxTraceBlockFunc)(gint64 block, gint64 steps, gpointer data);

/* Calls `trace` for the blocks in order, as long as all of them seem to fit the budget. If they do
 * not, it traces the first, the last and the central block with their neighbours along every axis,
 * block `wanted`, the corners and the middles of the edges; and then pairs of neighbours, spread
 * evenly. */
void gx_sample_blocks(const GxShape *grid, gint64 wanted, gint64 budget, GxTraceBlockFunc trace,
                      gpointer data);
