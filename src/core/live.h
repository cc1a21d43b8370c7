/* What both ends of a `live` request know. docs/protocol.md has its messages. */
#pragma once

#include "core/preview.h"

#define GX_LIVE_MAX_POINTS 4

/* What the blobs of a frame may take, unless the client says otherwise. */
#define GX_LIVE_FRAME_BYTES (4 << 20)

/* Whether its output is a field that can be played, reset and painted. */
static inline gboolean gx_live_evolves(const GxOperation *operation)
{
    return operation->stability.parameter != NULL;
}

/* Gives the point the numbers that `values` has by name. It refuses, and changes nothing, if the
 * operation cannot take them or would need other code or other arrays for them. */
gboolean gx_live_set_values(GxPoint *point, JsonObject *values, GError **error);

/* For an output that is drawn as a curve: the point that has just the elements in `region`, which
 * is set to what was taken. It is the whole if that has a column for each element. */
GxPoint gx_live_narrow(const GxPoint *point, GxRegion *region);

/* A block of an array's elements, along each of its axes. */
typedef struct {
    guint array;
    guint64 first[GX_MAX_RANK];
    GxShape count;
} GxExcerpt;

#define GX_EXCERPT_MAX_ELEMENTS 65536

void gx_excerpt_write(const GxExcerpt *excerpt, const GxOperation *operation, JsonObject *object);

/* A block that runs past the array's end is cut short. */
gboolean gx_excerpt_read(GxExcerpt *excerpt, const GxPoint *point, JsonObject *object,
                         GError **error);

/* Its elements in C order, out of the whole array's. */
GBytes *gx_excerpt_copy(const GxExcerpt *excerpt, const GxPoint *point, const void *elements);
