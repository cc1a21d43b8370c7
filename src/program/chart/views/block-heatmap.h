/* A heat map of time against a block's x and y, with a panel for each series. */
#pragma once

#include "program/chart/views/view.h"

/* Sets the figure's `draw` and its legend. The data's `x_axis` must run along the blocks. `best` is
 * the result that the title names, or NULL. */
void gx_block_heatmap_set_up(GxFigure *figure, const GxViewData *data, const GxResult *best);
