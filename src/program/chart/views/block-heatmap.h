/* A heat map of time against a block's x and y, with a panel for each series. */
#pragma once

#include "program/chart/views/view.h"

/* A figure's `draw`. Its data is a GxViewData, whose `x_axis` runs along the blocks. */
void gx_block_heatmap_draw(const GxFigure *figure, GxCanvas *canvas, GxRect area);
