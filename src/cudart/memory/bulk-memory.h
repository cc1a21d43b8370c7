/* Copies and fills memory of up to three dimensions, on all cores if it is large. */
#pragma once

#include "cudart/base/call-site.h"

typedef struct {
    gsize width; /* in bytes */
    gsize height, depth;
} GxBulkExtent;

/* Where the rows of an extent are. */
typedef struct {
    char *start;
    gsize pitch, slice_pitch;
} GxRows;

/* Returns the bytes from the start of the first row to the end of the last, or G_MAXSIZE if there
 * are more. The extent must not be empty. */
gsize gx_rows_span(const GxRows *rows, const GxBulkExtent *extent);

/* `site` is the line for a fault. The second writes the lowest `value_bytes` of `value`, which are
 * 1, 2 or 4, again and again. */
void gx_bulk_copy(const GxRows *to, const GxRows *from, const GxBulkExtent *extent,
                  GxCallSite site);
void gx_bulk_fill(const GxRows *to, guint32 value, unsigned value_bytes, const GxBulkExtent *extent,
                  GxCallSite site);

/* Returns the line of the copy or the fill that this thread works on, or {0}. */
GxCallSite gx_bulk_memory_site(void);
