#pragma once

#include "ops/host.h"

/* The `check` of matmul. */
void gx_matmul_check(const GxCall *call, guint64 first, guint64 end, GxTally *tally);
