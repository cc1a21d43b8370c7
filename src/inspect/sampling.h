/* Which blocks of a launch are traced within a budget of steps, and how far each. */
#pragma once

#include "core/shape.h"

/* Traces one block for at most `steps`, and gives how many it took; or -1 to end the launch. */
typedef gint64 (*GxTraceBlockFunc)(gint64 block, gint64 steps, gpointer data);

/* All of them, for as long as they seem to fit. Else the first, the last and the centre with their
 * neighbours along every axis, `wanted`, the corners and the middles of the edges; and then pairs
 * of neighbours, spread evenly. */
void gx_sample_blocks(const GxShape *grid, gint64 wanted, gint64 budget, GxTraceBlockFunc trace,
                      gpointer data);
