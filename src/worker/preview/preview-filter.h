/* Decides which previews of a job are worth sending. A sweep has many points, but the right answers
 * to one problem look alike, and a view has room for only a few. */
#pragma once

#include "common/output/preview.h"
#include "common/result/result.h"

typedef struct GxPreviewFilter GxPreviewFilter;

GxPreviewFilter *gx_preview_filter_new(void);
void gx_preview_filter_free(GxPreviewFilter *filter);

/* Returns a new list of the GxPreview to send with a result that has just been checked. It is often
 * empty. */
GPtrArray *gx_preview_filter_select(GxPreviewFilter *filter, const GxResult *result,
                                    void *const *arrays);
