/* An axis: a range, and the ticks that suit the room it has. */
#pragma once

#include "core/format.h"

#define GX_MAX_TICKS 64

typedef struct {
    double value;
    GxText label;
} GxTick;

typedef struct {
    const char *title;
    gboolean logarithmic;
    double low, high;
    GxTick ticks[GX_MAX_TICKS];
    guint n_ticks;
} GxAxis;

/* From 0 at `low` to 1 at `high`. */
double gx_axis_position(const GxAxis *axis, double value);

void gx_axis_add_tick(GxAxis *axis, double value, GxText label);

/* Over [low, high] as given, with at most about `room` round ticks. */
void gx_axis_init_linear(GxAxis *axis, double low, double high, double room);

/* Times in milliseconds, with a margin at both ends. */
void gx_axis_init_log_time(GxAxis *axis, double low, double high, double room);
void gx_axis_init_linear_time(GxAxis *axis, double high, double room);
