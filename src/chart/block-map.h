/* A heat map of time against a block's x and y, with a panel for each series. */
#pragma once

#include "chart/figure.h"
#include "chart/series.h"

/* Returns the series' fastest result, or NULL. */
const GxResult *gx_block_map_best(const GxSeries *series);

/* Draws the heat map. `all` holds GxSeries whose points differ only in the block. */
void gx_block_map_draw(GxCanvas *canvas, GxRect area, const GPtrArray *all);
