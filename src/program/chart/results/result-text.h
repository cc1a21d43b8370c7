/* A result's times in a few words, for labels, tooltips and tables. */
#pragma once

#include "common/result/result.h"

/* Returns the result's times, or its status if it has none. */
GxText gx_result_describe(const GxResult *result);

/* Formats a time that a busy computer may have left unmeasured (NAN), such as a first call's. */
GxText gx_format_host_time(double ms);
