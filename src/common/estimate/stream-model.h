/* The performance model of a variant that makes its own copies, perhaps in several streams. Such a
 * variant is timed on the host's clock, so the host's calls count too. */
#pragma once

#include "common/device/card-rates.h"
#include "common/estimate/estimate.h"
#include "common/estimate/workload.h"
#include "common/job/point.h"

/* Sets the estimate's time, its range, its timeline, and its terms for launching and for the bus.
 * `device_ms` has an entry for each step: the time of one launch, clear or device copy. The entries
 * of uploads and downloads are not used. */
void gx_stream_model_schedule(GxEstimate *estimate, const GxWorkload *workload,
                              const double *device_ms, const GxPoint *point, const GxDevice *device,
                              const GxCardRates *rates);
