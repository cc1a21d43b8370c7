/* The memory that a traced kernel may use: which array an address belongs to or has strayed from,
 * and which of its bytes hold anything. */
#pragma once

#include "inspect/symbols.h"

#define GX_MARK_HELD 4 /* beside GxElementUse: something has written the byte, in any launch */
#define GX_MARKS_A_PAGE 4096

typedef struct {
    char *start;
    gsize bytes, element_bytes;
    guintptr low, high; /* addresses between these are its own, or near enough to be meant for it */
    guint index;        /* among the regions, and among the inspection's arrays */
    gboolean is_shared, is_dynamic;
    gboolean is_filled;                        /* all of it holds something */
    gboolean is_used, is_written, has_atomics; /* in the launch that is inspected */
    guint8 *marks;                             /* one for each byte */
    guint8 *pages;                             /* whether any of GX_MARKS_A_PAGE marks is set */
    gboolean is_mapped;                        /* by us, from `low` to `high` */
} GxRegion;

typedef struct {
    GPtrArray *list;
    GxInspection *inspection;
    GHashTable *opened; /* pages of the margins that strays have been let into */
} GxRegions;

GxRegions *gx_regions_new(GxInspection *inspection);
void gx_regions_free(GxRegions *regions);

/* These two take the array's name. */
GxRegion *gx_regions_allocate(GxRegions *regions, GxTracedArray array, gsize bytes, GError **error);
GxRegion *gx_regions_add(GxRegions *regions, GxTracedArray array, void *start, gsize bytes);

void gx_regions_add_shared(GxRegions *regions, const GxSymbols *symbols);
void gx_regions_set_dynamic_bytes(GxRegions *regions, gsize bytes);

/* Or NULL. */
GxRegion *gx_regions_find(const GxRegions *regions, guintptr address);

/* For bytes that the host has written. */
void gx_regions_mark_held(GxRegions *regions, const void *start, gsize bytes);

/* A new block's shared memory holds nothing. */
void gx_regions_begin_block(GxRegions *regions);

/* Makes an access outside a region harmless, and gives whether it could. */
gboolean gx_regions_tolerate(GxRegions *regions, const GxRegion *region, guintptr address,
                             gsize bytes);

/* Adds the stretches of what has been read and written to the inspection. */
void gx_regions_report(const GxRegions *regions);
