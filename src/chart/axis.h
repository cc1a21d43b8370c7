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
    GxText (*format)(double value, int digits); /* of fresh ticks; NULL for plain numbers */
} GxAxis;

/* From 0 at `low` to 1 at `high`. */
double gx_axis_position(const GxAxis *axis, double value);

double gx_axis_value(const GxAxis *axis, double position);

void gx_axis_add_tick(GxAxis *axis, double value, GxText label);

/* Over [low, high] as given, with at most about `room` round ticks. */
void gx_axis_init_linear(GxAxis *axis, double low, double high, double room);

/* Numbers above 0, with a margin at both ends. It spans a factor of ten at least. */
void gx_axis_init_log(GxAxis *axis, double low, double high, double room);

/* A `format` for an axis over many powers of ten. */
GxText gx_axis_format_decade(double value, int digits);

/* A `format` for times in milliseconds. */
GxText gx_axis_format_time(double ms, int digits);

/* Times in milliseconds, with a margin at both ends. */
void gx_axis_init_log_time(GxAxis *axis, double low, double high, double room);
void gx_axis_init_linear_time(GxAxis *axis, double high, double room);

/* Replaces the ticks with round ones, labelled by the axis's `format`. */
void gx_axis_set_round_ticks(GxAxis *axis, double room);

/* Narrows the axis to the shares [from, to] of its range, with fresh round ticks. It does nothing
 * when they are equal, as in a GxZoom that shows the axis whole. */
void gx_axis_zoom(GxAxis *axis, double from, double to, double room);

/* The same for ticks that were added one by one: those that are left in the range stay. */
void gx_axis_zoom_keeping_ticks(GxAxis *axis, double from, double to);
