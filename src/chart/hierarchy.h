/* A drawing of where a processor keeps its data, with this one's sizes. */
#pragma once

#include "chart/figure.h"
#include "core/machine.h"

/* A NULL device means the CPU. */
GxFigure *gx_hierarchy_figure(const GxMachine *machine, const GxDevice *device);
