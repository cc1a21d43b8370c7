/* Checks that an inspection which arrived in a message is safe to draw. */
#pragma once

#include "common/inspection/inspection.h"

/* Returns NULL if the inspection is valid, or else the name of the first member with a value that
 * no trace can produce. */
const char *gx_inspection_validate(const GxInspection *inspection);
