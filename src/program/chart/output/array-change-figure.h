/* The figure of one of a program's arrays, before and after a launch. */
#pragma once

#include "common/output/preview.h"
#include "program/chart/draw/figure.h"

/* Returns a new figure of the array that the kernel's parameter `name` points into. `after` may be
 * NULL. The caller sets its caption. */
GxFigure *gx_array_change_figure(const char *kernel, const char *name, const GxPreview *before,
                                 const GxPreview *after);
