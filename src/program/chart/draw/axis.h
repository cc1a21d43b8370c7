/* A chart's axis: a range of values, and its ticks. `room` is always about how many ticks fit. */
#pragma once

#include "common/util/format.h"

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
    GxText (*format)(double value, int digits); /* labels round ticks; NULL for plain numbers */
} GxAxis;

/* Returns where `value` lies, from 0 at `low` to 1 at `high`. gx_axis_value() is the inverse. */
double gx_axis_position(const GxAxis *axis, double value);

double gx_axis_value(const GxAxis *axis, double position);

void gx_axis_add_tick(GxAxis *axis, double value, GxText label);

/* Initialises an axis over exactly [low, high], with round ticks. An empty range is widened. */
void gx_axis_init_linear(GxAxis *axis, double low, double high, double room);

/* Initialises a logarithmic axis, with a margin at both ends. It spans at least a factor of ten. */
void gx_axis_init_log(GxAxis *axis, double low, double high, double room);

/* A `format` for an axis over many powers of ten. */
GxText gx_axis_format_decade(double value, int digits);

/* A `format` for rates in GFLOP/s. */
GxText gx_axis_format_flops(double giga, int digits);

/* A `format` for times in milliseconds. */
GxText gx_axis_format_time(double ms, int digits);

/* Initialise an axis for times in milliseconds. The linear one starts at 0. */
void gx_axis_init_log_time(GxAxis *axis, double low, double high, double room);
void gx_axis_init_linear_time(GxAxis *axis, double high, double room);

/* Initialises an axis over the indices of `count` elements, with ticks at whole numbers, and
 * narrows it as gx_axis_zoom() does. */
void gx_axis_init_indices(GxAxis *axis, guint64 count, double from, double to, double room);

/* Replaces the ticks with round ones, labelled by the axis's `format`. */
void gx_axis_set_round_ticks(GxAxis *axis, double room);

/* Sets the axis's `format`, and gives it new round ticks. */
void gx_axis_set_format(GxAxis *axis, GxText (*format)(double value, int digits), double room);

/* Narrows the axis to the fractions [from, to] of its range, and gives it new round ticks. Does
 * nothing if they are equal, as in a GxZoom that shows the whole axis. */
void gx_axis_zoom(GxAxis *axis, double from, double to, double room);

/* Like gx_axis_zoom(), but keeps those of the existing ticks that are still in range. */
void gx_axis_zoom_keeping_ticks(GxAxis *axis, double from, double to);
