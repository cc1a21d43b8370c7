/* A region is a run of pages that are opened and closed together, between two margins that are
 * closed. Most allocations have a region to themselves, and end where its last page does, so that a
 * kernel faults when it goes beyond them. Once there are thousands, small ones share regions.
 *
 * The caller of these functions holds the lock of memory-lock.h. */
#pragma once

#include <glib.h>

/* A GPU maps memory in pages of this size, so it seldom notices an access this near to an
 * allocation. Each margin has at least so many bytes. */
#define GX_GPU_PAGE_BYTES ((gsize)2 << 20)

typedef struct {
    char *margin_start, *start, *end, *margin_end;
    gboolean is_host_accessible; /* then it is open from the start, and stays so */
    gboolean is_shared;          /* by several allocations */
    gboolean is_open, has_open_margin;
    gboolean is_discarded;
    guint references;
} GxPageRegion;

/* Finds room for so many zeroed bytes, and returns its region with a new reference; or NULL if this
 * process can map no more. Only allocations of the same `owner` share a region. */
GxPageRegion *gx_region_allocate(gsize bytes, gboolean is_host_accessible, int owner, char **start);
void gx_region_unref(GxPageRegion *region);

/* Gives the pages back to the system and closes them, unless the region is shared. Their addresses
 * stay reserved until the last reference has gone. */
void gx_region_discard(GxPageRegion *region);

/* Open the pages, or the nearest GX_GPU_PAGE_BYTES of the margin that `address` is in, until
 * gx_regions_close(). They return FALSE if the process has too many mappings. */
gboolean gx_region_open(GxPageRegion *region);
gboolean gx_region_open_margin(GxPageRegion *region, const void *address);
void gx_regions_close(void);

/* Opens a region for good, whatever its state. */
void gx_region_force_open(const GxPageRegion *region);

/* Round an address down and up to a page of this computer. */
char *gx_page_floor(const void *address);
char *gx_page_ceiling(const void *address);
gsize gx_page_bytes(void);
