/* Reads PNG files: their chunks without decoding any pixels, or their pixels. */
#pragma once

#include "common/job/array.h"

typedef struct {
    const char *type; /* four letters, with no NUL after them */
    const guint8 *data;
    gsize length;
    gboolean is_truncated; /* the file ends within the chunk; `length` is what there is of it */
} GxPngChunk;

/* Returns whether the file starts with PNG's signature. */
gboolean gx_is_png(GBytes *file);

/* Moves `chunk`, which starts zeroed, to the file's next chunk. Returns FALSE if there is no room
 * for another. The chunk points into `file`. Checksums are not verified. */
gboolean gx_png_next_chunk(GBytes *file, GxPngChunk *chunk);

gboolean gx_png_chunk_is(const GxPngChunk *chunk, const char *type);

/* Returns a new array of u8 or u16 by row, column and channel, as stored and with no gamma applied;
 * or NULL and an error. A palette becomes colours, a transparent colour becomes alpha, and fewer
 * than 8 bits are scaled to 8. It uses libpng, since gdk-pixbuf would cut 16 bits to 8.
 *
 * The caller has already refused a file whose first chunk states more than `max_pixels`. */
GxArray *gx_png_decode(GBytes *file, double max_pixels, GError **error);
