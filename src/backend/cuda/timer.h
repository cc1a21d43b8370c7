/* Timing on the GPU's own clock.
 *
 * A gate kernel holds the stream while the start event, the work and the end event are queued
 * behind it. Once it opens they run back to back, so the time that the host takes to submit them
 * stays out of the figure. */
#pragma once

#include "backend/backend.h"
#include "backend/cuda/driver.h"

typedef struct GxTimer GxTimer;

GxTimer *gx_timer_new(const GxDriver *driver, gsize l2_bytes, GError **error);
void gx_timer_free(GxTimer *timer);

gboolean gx_timer_run(GxTimer *timer, GxWorkFunc work, gpointer data, gboolean cold_cache,
                      double *ms, GError **error);
