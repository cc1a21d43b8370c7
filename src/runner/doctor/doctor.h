/* Finds out what works on this machine, for `gpu-explorer doctor`. Whatever can be tried out is
 * tried, and not merely looked for. */
#pragma once

#include "common/device/doctor-report.h"
#include "runner/workers/worker-pool.h"

/* The caller frees the report. After a cancellation, the report is incomplete. */
GxDoctorReport *gx_doctor_run(GxWorkerPool *pool, GCancellable *cancellable);
