/* The times for which one of a GPU's engines is taken: its SMs, or a copy engine. Several pieces of
 * work may run on it together, as long as their shares of it sum to at most 1. */
#pragma once

#include <glib.h>

typedef struct {
    GArray *reservations; /* by their ends; NULL until it is first used */
} GxEngineSchedule;

void gx_engine_schedule_clear(GxEngineSchedule *self);

/* Returns the earliest time from `ready_ms` on at which the engine has that share free for `ms`. */
double gx_engine_schedule_find(const GxEngineSchedule *self, double ready_ms, double ms,
                               double share);

/* Takes the share. What has ended before `now_ms` is forgotten. */
void gx_engine_schedule_reserve(GxEngineSchedule *self, double start_ms, double ms, double share,
                                double now_ms);

/* Returns for how much of a span the engine is taken, if all its work takes the whole of it. */
double gx_engine_schedule_busy_ms(const GxEngineSchedule *self, double start_ms, double ms);
