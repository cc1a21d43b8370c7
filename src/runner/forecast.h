/* How long a point will take, from the smaller sizes of its series that have run. */
#pragma once

#include "core/plan.h"

/* `costs_ms` has an entry for each point: the time of one application, measured or predicted, or 0.
 * Gives 0 when there is nothing to go by. */
double gx_forecast_ms(const GxPlan *plan, const double *costs_ms, guint index);

/* A large point with nothing smaller before it is forecast from a small trial of the same variant.
 * Gives FALSE when the point needs none, or can have none. */
gboolean gx_forecast_trial(const GxPlan *plan, const double *costs_ms, guint index,
                           const GxDevice *device, GxPoint *trial);
