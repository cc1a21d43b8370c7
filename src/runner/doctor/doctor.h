/* Examining this computer. Whatever can be tried is tried, and not merely looked for. */
#pragma once

#include "common/device/doctor-report.h"
#include "runner/workers/worker-pool.h"

/* Gives NULL only when it is cancelled. */
GxDoctorReport *gx_doctor_run(GxWorkerPool *pool, GCancellable *cancellable, GError **error);

/* The request "doctor". */
gboolean gx_doctor_serve(const GxMessage *request, GxWorkerPool *pool, GxChannel *client,
                         GCancellable *cancellable, GError **error);

/* The check of NVIDIA's driver. Its lack is a fault only where the bus has a card. */
void gx_doctor_check_driver(GxDoctorReport *report, gboolean has_card);
