/* Draws arrays of two and three dimensions side by side as images, each with its colour bar. */
#pragma once

#include "program/chart/output/output-layout.h"

/* A style's `draw`. It leaves an output of one dimension to gx_vector_plot_draw(). */
void gx_field_plot_draw(GxOutputLayout *layout, GxCanvas *canvas, GxRect area);
