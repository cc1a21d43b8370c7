/* How long a point will take, from the smaller sizes of its series that have run. */
#pragma once

#include "core/plan.h"

/* `costs_ms` has an entry for each point: the time of one application, measured or predicted, or 0.
 * Gives 0 when there is nothing to go by. */
double gx_forecast_ms(const GxPlan *plan, const double *costs_ms, guint index);

/* How long the point may take before a display's watchdog could end one of its launches; INFINITY
 * where there is none. */
double gx_forecast_watchdog_ms(const GxPoint *point, const GxDevice *device);

/* Returns the longest forecast from a trial with which the point still runs: the budget, or more
 * for the first size of a series. */
double gx_forecast_limit_ms(const GxPlan *plan, const double *costs_ms, guint index,
                            const GxDevice *device);

/* A large point with no smaller size before it, or only ones too short to predict from, is forecast
 * from a small trial of the same variant. That of each round, from 0, is larger than the last.
 * Returns FALSE when the point needs none, or can have none. */
gboolean gx_forecast_trial(const GxPlan *plan, const double *costs_ms, guint index,
                           const GxDevice *device, guint round, GxPoint *trial);
