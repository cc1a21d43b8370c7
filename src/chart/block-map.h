/* A heat map of time over a block's x and y, with a panel for each series. */
#pragma once

#include "chart/figure.h"
#include "chart/series.h"

/* The series' quickest result, or NULL. */
const GxResult *gx_block_map_best(const GxSeries *series);

/* `all` holds GxSeries, in each of which only the block differs. */
void gx_block_map_draw(GxCanvas *canvas, GxRect area, const GPtrArray *all);
