/* The estimate for one of NVIDIA's libraries, whose code cannot be counted. It comes from the times
 * that were recorded for the same variant at other sizes, or on another card. */
#pragma once

#include "common/estimate/variant-model.h"

typedef struct {
    GxPoint point;
    double ms;
} GxRecordedTime;

typedef struct {
    const GxDevice *device; /* that was measured */
    GArray *times;          /* GxRecordedTime: of the point's variant, by rising size */
} GxLibraryRecording;

/* Returns a new estimate, or NULL with an error if the recording tells nothing about the point. */
GxEstimate *gx_library_model_estimate(const GxLibraryRecording *recording,
                                      const GxVariantConditions *conditions, GError **error);
