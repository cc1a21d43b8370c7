/* The aliases that textbooks and courses use for a kernel's sizes. */
#pragma once

#include "common/operation/operation.h"

/* Returns the axis of the operation that a parameter of this name usually stands for, such as
 * "columns" for `nx` or "k" for `numACols`; or NULL. The operation owns the result. */
const char *gx_size_alias_axis(const GxOperation *operation, const char *parameter);
