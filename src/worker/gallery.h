/* Decides which previews of a job are worth sending. A sweep has many points, but the right answers
 * to one problem look alike, and a view has room for only a few. */
#pragma once

#include "core/preview.h"
#include "core/result.h"

typedef struct GxGallery GxGallery;

GxGallery *gx_gallery_new(void);
void gx_gallery_free(GxGallery *gallery);

/* Returns a new list of the GxPreview to send with a result that has just been checked. It is often
 * empty. */
GPtrArray *gx_gallery_take(GxGallery *gallery, const GxResult *result, void *const *arrays);
