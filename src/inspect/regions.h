/* The memory that a traced kernel may use: which array an address belongs to or has strayed from,
 * and which of its bytes hold anything. */
#pragma once

#include "inspect/symbols.h"

#define GX_MARK_HELD 4 /* beside GxElementUse: something has written the byte, in any launch */
#define GX_PAGE_BYTES 4096

typedef enum {
    GX_PAGE_MARKED = 1,  /* the inspected launch has used it */
    GX_PAGE_TOUCHED = 2, /* of a large array: it has been filled */
} GxPageFlag;

/* Gives the bytes from `first` up to `end` of the array at `start` their values. */
typedef void (*GxFillFunc)(void *start, gsize first, gsize end, gpointer data);

/* What an array in global memory holds before the first launch. */
typedef struct {
    gboolean is_filled; /* all of it holds something */
    gboolean is_input;  /* no kernel may change it */
    gboolean has_integers;
    /* It takes memory only where it is used. `fill`, if there is one, is called for each such page.
     */
    gboolean is_large;
    GxFillFunc fill;
    gpointer data;
} GxContents;

typedef struct {
    char *start;
    gsize bytes, element_bytes;
    gsize most_bytes;   /* which dynamic shared memory may grow to */
    guintptr low, high; /* addresses between these are its own, or near enough to be meant for it */
    guint index;        /* among the regions, and among the inspection's arrays */
    gboolean is_shared, is_dynamic;
    GxContents contents;
    gboolean is_used, is_written, has_atomics; /* in the launch that is inspected */
    guint8 *marks;                             /* one for each byte */
    guint8 *pages;                             /* GxPageFlag, for each GX_PAGE_BYTES */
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
GxRegion *gx_regions_allocate(GxRegions *regions, GxTracedArray array, gsize bytes,
                              const GxContents *contents, GError **error);
GxRegion *gx_regions_add(GxRegions *regions, GxTracedArray array, void *start, gsize bytes);

void gx_regions_add_shared(GxRegions *regions, const GxSymbols *symbols);
void gx_regions_set_dynamic_bytes(GxRegions *regions, gsize bytes);

/* Or NULL. */
GxRegion *gx_regions_find(const GxRegions *regions, guintptr address);

/* Makes these bytes of a large array ready for use, and returns how many pages were not. */
gsize gx_region_touch(GxRegion *region, gsize offset, gsize bytes);

/* Sets these bytes of a large array that has no `fill` to zero. */
void gx_region_clear(GxRegion *region, gsize offset, gsize bytes);

/* For bytes that the host has written. */
void gx_regions_mark_held(GxRegions *regions, const void *start, gsize bytes);

/* A new block's shared memory holds nothing. Returns its bytes. */
gsize gx_regions_clear_shared(GxRegions *regions);

/* Makes an access outside a region harmless, and gives whether it could. */
gboolean gx_regions_tolerate(GxRegions *regions, const GxRegion *region, guintptr address,
                             gsize bytes);

/* Adds the stretches of what has been read and written to the inspection. */
void gx_regions_report(const GxRegions *regions);
