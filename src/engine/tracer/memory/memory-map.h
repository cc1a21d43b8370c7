/* The global and shared memory that a traced kernel may use, as one region for each array. It tells
 * which array an address lies in or near, and which bytes have been initialised. */
#pragma once

#include "engine/tracer/dwarf/symbols.h"

#define GX_MARK_INITIALIZED 4 /* in `marks`: the byte has been written, in any launch */
#define GX_PAGE_BYTES 4096
#define GX_MAX_COPIED_BYTES (256 << 10) /* the longest copy between two large arrays */

typedef enum {
    GX_PAGE_MARKED = 1,  /* the inspected launch has used it */
    GX_PAGE_TOUCHED = 2, /* the page, of a large array, has been filled */
} GxPageFlag;

/* Fills the bytes from `first` up to `end` of the array at `start` with their initial values. */
typedef void (*GxFillFunc)(void *start, gsize first, gsize end, gpointer data);

/* What an array in global memory holds before the first launch. */
typedef struct {
    gboolean is_filled; /* all of it is initialised */
    gboolean is_input;  /* no kernel may change it */
    gboolean has_integers;
    /* A large array takes memory only for the pages that are used. `fill`, unless it is NULL, is
     * called with `data` when a page is first used. */
    gboolean is_large;
    GxFillFunc fill;
    gpointer data;
} GxArrayContents;

/* One array in global or shared memory. */
typedef struct {
    char *start;
    gsize bytes, element_bytes;
    gsize max_bytes;    /* the size that dynamic shared memory may grow to */
    guintptr low, high; /* the array with its margins: an address in here is meant for it */
    guint index;        /* among the regions, and among the inspection's arrays */
    gboolean is_shared, is_dynamic;
    GxArrayContents contents;
    gboolean is_used, is_written, has_atomics; /* in the launch that is inspected */
    gboolean has_race;                         /* one has been reported */
    gboolean unwritten_matters; /* other values in its unwritten bytes change a block's results */
    guint8 *marks;              /* for each byte: GxElementUse and GX_MARK_INITIALIZED */
    guint8 *pages;              /* GxPageFlag, for each GX_PAGE_BYTES */
    gboolean is_mapped;         /* the map has mapped the memory from `low` to `high` */
} GxMemoryRegion;

typedef struct {
    GPtrArray *list; /* GxMemoryRegion */
    GxInspection *inspection;
    GHashTable *opened; /* the pages of margins that have been made accessible */
} GxMemoryMap;

/* Each region is also added to the inspection's arrays. The inspection must outlive the map. */
GxMemoryMap *gx_memory_map_new(GxInspection *inspection);
void gx_memory_map_free(GxMemoryMap *map);

/* Both take ownership of the array's name, and return a region that belongs to the map. The first
 * maps new memory between wide margins, and returns NULL if it cannot. The second adds memory that
 * exists already. */
GxMemoryRegion *gx_memory_map_allocate(GxMemoryMap *map, GxTracedArray array, gsize bytes,
                                       const GxArrayContents *contents, GError **error);
GxMemoryRegion *gx_memory_map_add(GxMemoryMap *map, GxTracedArray array, void *start, gsize bytes);

/* Returns new memory for one of an operation's constant tables, which have no names; or NULL. */
void *gx_memory_map_allocate_table(GxMemoryMap *map, gsize bytes, GError **error);

/* Adds a region for each of the module's shared arrays. */
void gx_memory_map_add_shared(GxMemoryMap *map, const GxSymbols *symbols);

/* Sets the size of dynamic shared memory for the next launch. */
void gx_memory_map_set_dynamic_bytes(GxMemoryMap *map, gsize bytes);

/* Returns the region that has the address in its array or its margins, or NULL. */
GxMemoryRegion *gx_memory_map_find(const GxMemoryMap *map, guintptr address);

/* Fills the pages of a large array that hold these bytes, unless they are filled already. Returns
 * how many pages were new. */
gsize gx_memory_region_touch(GxMemoryRegion *region, gsize offset, gsize bytes);

/* The same for code that keeps no marks, and may use only a little of each page. It fills smaller
 * parts, which it notes in `marks`. */
gsize gx_memory_region_touch_finely(GxMemoryRegion *region, gsize offset, gsize bytes);

/* Copies between any two kinds of memory. Returns FALSE, and copies nothing, if that would fill too
 * many pages of a large array. The host has no copy of a large array, so its uploads and downloads
 * do nothing. */
gboolean gx_memory_map_copy(GxMemoryMap *map, void *to, const void *from, gsize bytes);

/* Sets these bytes of an array that has no `fill` to zero. */
void gx_memory_map_clear(GxMemoryMap *map, void *start, gsize bytes);

/* Call it for bytes that the host has written. */
void gx_memory_map_mark_initialized(GxMemoryMap *map, const void *start, gsize bytes);

/* Makes all shared memory zero and uninitialised, for a new block. Returns its size in bytes. */
gsize gx_memory_map_clear_shared(GxMemoryMap *map);

/* Makes bytes in a region's margin accessible, so that a thread can go on after an access out of
 * bounds. Returns whether that was possible. */
gboolean gx_memory_map_allow_access(GxMemoryMap *map, const GxMemoryRegion *region,
                                    guintptr address, gsize bytes);

/* After the inspected launch, adds to the inspection the ranges of elements that were read and
 * written, and the size of the static shared memory that was used. */
void gx_memory_map_report(const GxMemoryMap *map);
