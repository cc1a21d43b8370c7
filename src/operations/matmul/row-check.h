/* Checks a matrix product in much less time than computing it takes, by first comparing row
 * sums. */
#pragma once

#include "engine/operation/operation-impl.h"

/* The `check` of matmul. */
void gx_matmul_check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats);
