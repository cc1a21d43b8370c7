/* What the program does with results once it has read them. `choice` picks among the pictures,
 * which take too long for all to be drawn each time. */
#pragma once

#include "chart/zoom.h"
#include "core/inspection.h"
#include "core/report.h"

/* `runs` holds GxReport. `size` and `zoom` are as an experiment has them. */
void fuzz_show_runs(const GPtrArray *runs, GxShape size, GxZoom zoom, guint choice);

void fuzz_show_inspection(GxInspection *inspection, guint choice);
