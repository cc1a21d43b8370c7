/* Estimates many points of a plan at once, on all cores. Nothing may be timed meanwhile. */
#pragma once

#include "runner/estimate/estimator.h"

/* `indices` has the guint indices of the points. Each point's outcome is stored at its index in
 * `outcomes`, and each estimate is sent to the client as soon as it is made. After a cancellation,
 * some outcomes stay empty. */
void gx_estimate_points(const GxRequest *request, const GArray *indices, GxPointEstimate *outcomes);
