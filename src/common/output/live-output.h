/* The parts of a `live` request that the program, the runner and the worker share. Such a request
 * keeps a run's arrays in the worker, to zoom into them, change parameters or play a simulation.
 * docs/user/protocol.md lists its messages. */
#pragma once

#include "common/output/curve.h"
#include "common/output/preview.h"

#define GX_MAX_LIVE_POINTS 4

/* The most bytes that the blobs of one frame may have, unless the client asks for another limit. */
#define GX_LIVE_FRAME_BYTES (4 << 20)

/* Sets the point's numeric parameters from the members of `values`, which may be NULL. Returns
 * FALSE and changes nothing if a value is not allowed, or would need other compiled code or other
 * array sizes. */
gboolean gx_live_set_parameters(GxPoint *point, JsonObject *values, GError **error);

/* For an output that is drawn as a curve: returns a point that computes only the elements in
 * `region`, and sets `region` to what was really selected. Returns the whole point if its curve
 * already has a column for each element. */
GxPoint gx_live_narrow_curve(const GxPoint *point, GxRegion *region);

/* A box of an array's elements: a first index and a count along each axis. */
typedef struct {
    guint array;
    guint64 first[GX_MAX_RANK];
    GxShape count;
} GxArraySlice;

#define GX_MAX_SLICE_ELEMENTS 65536

void gx_array_slice_write(const GxArraySlice *slice, const GxOperation *operation,
                          JsonObject *object);

/* Reads and validates a slice of one of the point's arrays. A slice that runs past the array's end
 * is shortened. */
gboolean gx_array_slice_read(GxArraySlice *slice, const GxPoint *point, JsonObject *object,
                             GError **error);

/* Returns a copy of the slice's elements, in C order. `elements` is the whole array. */
GBytes *gx_array_slice_copy(const GxArraySlice *slice, const GxPoint *point, const void *elements);
