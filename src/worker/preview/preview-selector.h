/* Decides which previews of a job are worth sending. A sweep has many points, but the right answers
 * to one problem look alike, and a view has room for only a few. */
#pragma once

#include "common/output/preview.h"
#include "common/result/result.h"

typedef struct GxPreviewSelector GxPreviewSelector;

GxPreviewSelector *gx_preview_selector_new(void);
void gx_preview_selector_free(GxPreviewSelector *selector);

/* Returns a new list of the GxPreview to send with a result that has just been checked. It is often
 * empty. */
GPtrArray *gx_preview_selector_select(GxPreviewSelector *selector, const GxResult *result,
                                      void *const *arrays);
