/* Times work on the GPU's own clock, with CUDA events.
 *
 * A gate kernel holds up the stream while the start event, the work and the end event are queued
 * behind it. Once the gate opens they run back to back, so the time that the host takes to submit
 * them is not measured. */
#pragma once

#include "backend/backend.h"
#include "backend/cuda/driver.h"

typedef struct GxTimer GxTimer;

GxTimer *gx_timer_new(const GxDriver *driver, gsize l2_bytes, GError **error);
void gx_timer_free(GxTimer *timer);

/* Sets `ms` to the time of what `work` queues. With `cold_cache`, the L2 cache is flushed first. */
gboolean gx_timer_run(GxTimer *timer, GxWorkFunc work, gpointer data, gboolean cold_cache,
                      double *ms, GError **error);
