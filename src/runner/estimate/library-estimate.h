/* Estimates a library variant from its operation's built-in recording. */
#pragma once

#include "common/estimate/variant-model.h"

/* Returns a new estimate, or NULL with an error. Any thread may call this. */
GxEstimate *gx_library_estimate(const GxVariantConditions *conditions, GError **error);

/* Returns a sentence on where the point's estimate comes from. */
GxText gx_library_estimate_explain(const GxPoint *point, const GxEstimate *estimate);
