/* Draws one-dimensional arrays as line or bar graphs: the inputs stacked on the left, and the
 * outputs side by side on the right. */
#pragma once

#include "program/chart/output/output-layout.h"

/* A style's `draw`. */
void gx_vector_plot_draw(GxOutputLayout *layout, GxCanvas *canvas, GxRect area);
