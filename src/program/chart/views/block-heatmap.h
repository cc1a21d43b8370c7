/* A heat map of time against a block's x and y, with a panel for each series. */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/chart/results/series.h"

/* Draws the heat map. `all` holds GxSeries whose points differ only in the block. */
void gx_block_heatmap_draw(GxCanvas *canvas, GxRect area, const GPtrArray *all);
