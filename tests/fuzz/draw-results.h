/* Draws results that a fuzzer has had the program read. Drawing every view each time would be too
 * slow, so `choice` picks among them. */
#pragma once

#include "common/inspection/inspection.h"
#include "common/result/report.h"
#include "program/chart/draw/zoom.h"

/* `runs` holds GxReport. `size` and `zoom` are as an experiment has them. */
void fuzz_draw_runs(const GPtrArray *runs, GxShape size, GxZoom zoom, guint choice);

void fuzz_draw_inspection(GxInspection *inspection, guint choice);
