/* A diagram of a processor's memory hierarchy, with the sizes of its caches and memories. */
#pragma once

#include "chart/figure.h"
#include "core/machine.h"

/* Returns a new figure for `device`, or for the machine's CPU if `device` is NULL. */
GxFigure *gx_hierarchy_figure(const GxMachine *machine, const GxDevice *device);
