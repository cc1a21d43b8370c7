/* A diagram of a processor's memory hierarchy, with the sizes of its caches and memories, and for
 * a GPU their latencies. */
#pragma once

#include "common/device/machine.h"
#include "program/chart/draw/figure.h"

/* Returns a new figure for `device`, or for the machine's CPU if `device` is NULL. */
GxFigure *gx_memory_diagram_figure(const GxMachine *machine, const GxDevice *device);
