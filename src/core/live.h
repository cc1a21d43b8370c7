/* The parts of a `live` request that the program, the runner and the worker share. Such a request
 * keeps a run's arrays in the worker, to zoom into them, change parameters or play a simulation.
 * docs/protocol.md lists its messages. */
#pragma once

#include "core/preview.h"

#define GX_LIVE_MAX_POINTS 4

/* The most bytes that the blobs of one frame may have, unless the client asks for another limit. */
#define GX_LIVE_FRAME_BYTES (4 << 20)

/* Whether the operation is a simulation, whose field can be played, reset and painted. */
static inline gboolean gx_live_evolves(const GxOperation *operation)
{
    return operation->stability.parameter != NULL;
}

/* Sets the point's numeric parameters from the members of `values`, which may be NULL. Returns
 * FALSE and changes nothing if a value is not allowed, or would need other compiled code or other
 * array sizes. */
gboolean gx_live_set_values(GxPoint *point, JsonObject *values, GError **error);

/* For an output that is drawn as a curve: returns a point that computes only the elements in
 * `region`, and sets `region` to what was really selected. Returns the whole point if its curve
 * already has a column for each element. */
GxPoint gx_live_narrow(const GxPoint *point, GxRegion *region);

/* A box of an array's elements: a first index and a count along each axis. */
typedef struct {
    guint array;
    guint64 first[GX_MAX_RANK];
    GxShape count;
} GxExcerpt;

#define GX_EXCERPT_MAX_ELEMENTS 65536

void gx_excerpt_write(const GxExcerpt *excerpt, const GxOperation *operation, JsonObject *object);

/* Reads and validates a slice of one of the point's arrays. A slice that runs past the array's end
 * is shortened. */
gboolean gx_excerpt_read(GxExcerpt *excerpt, const GxPoint *point, JsonObject *object,
                         GError **error);

/* Returns a copy of the slice's elements, in C order. `elements` is the whole array. */
GBytes *gx_excerpt_copy(const GxExcerpt *excerpt, const GxPoint *point, const void *elements);
