/* Times work on the GPU's own clock, with CUDA events.
 *
 * A gate kernel holds up the stream while the start event, the work and the end event are queued
 * behind it. Once the gate opens they run back to back, so the time that the host takes to submit
 * them is not measured. */
#pragma once

#include "engine/backend/backend.h"

typedef struct GxGpuTimer GxGpuTimer;

GxGpuTimer *gx_gpu_timer_new(gsize l2_bytes, GError **error);
void gx_gpu_timer_free(GxGpuTimer *timer);

/* Sets `ms` to the time of what `work` queues. With `cold_cache`, the L2 cache is flushed first. */
gboolean gx_gpu_timer_run(GxGpuTimer *timer, GxWorkFunc work, gpointer data, gboolean cold_cache,
                          double *ms, GError **error);
