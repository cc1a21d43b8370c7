/* Several runs on one chart. */
#pragma once

#include "core/report.h"

/* Sorts runs into panels, each a GxReport, and adds one for their recordings if there are fewer
 * than `room`. Runs share a panel when their times may be compared and no kernel is in both; a CPU
 * point that is in both keeps its first result. `remark` is as for gx_recording_for(). */
GPtrArray *gx_comparison_panels(const GPtrArray *runs, guint room, char **remark);
