/* Groups several runs into the panels of one chart. */
#pragma once

#include "common/result/report.h"

/* Returns a new array with a GxReport for each panel. Runs share a panel if their times are
 * comparable and no kernel is in both; a CPU point that is in both keeps its first result. Each
 * estimate gets the recorded time of its point, if there is one.
 *
 * For a saved run that has no estimates, a panel of recordings is added if there are fewer than
 * `max_panels`. */
GPtrArray *gx_group_into_panels(const GPtrArray *runs, guint max_panels);
