/* Draws an output that is a sampled function as a curve, with one panel for the CPU and one for
 * each device. */
#pragma once

#include "program/chart/views/view.h"

/* The Output view's `set_up`. */
void gx_curve_chart_set_up(GxFigure *figure, GxViewData *data);

/* Returns a sentence that says how far a curve is from the exact one. */
GxText gx_curve_chart_describe_step(const GxPoint *point, double method_error);
