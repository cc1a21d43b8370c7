/* A result's times in a few words, for labels, tooltips and tables. */
#pragma once

#include "common/result/shown-time.h"

/* Returns the result's times, or its status if it has none. */
GxText gx_result_describe(const GxResult *result);

/* Returns `value`, after "≈" if the result's time is an estimate. */
GxText gx_result_mark_estimate(const GxResult *result, GxText value);

/* Returns a range such as "9.8–15 µs". */
GxText gx_format_time_range(double low_ms, double high_ms);

/* Formats a time that a busy computer may have left unmeasured (NAN), such as a first call's. */
GxText gx_format_host_time(double ms);
