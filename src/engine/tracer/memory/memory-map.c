#include "engine/tracer/memory/memory-map.h"

#include "common/util/error.h"
#include "engine/emulator/abi.h"
#include "engine/host/guarded-pages.h"
#include "engine/tracer/memory/sparse-table.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* The inaccessible addresses on each side of an array: as far as a 32-bit index reaches with
 * elements of 16 bytes, or less if that much cannot be mapped. */
#define WIDEST_MARGIN ((gsize)1 << 36)
#define NARROWEST_MARGIN ((gsize)1 << 20)
#define MAX_OPENED_PAGES 4096
#define MAX_RANGES 100000
#define FINE_PART_BYTES 256

GxMemoryMap *gx_memory_map_new(GxInspection *inspection)
{
    return g_memdup2(&(GxMemoryMap){g_ptr_array_new(), inspection, g_hash_table_new(NULL, NULL)},
                     sizeof(GxMemoryMap));
}

void gx_memory_map_free(GxMemoryMap *map)
{
    GX_FOR_PTRS (GxMemoryRegion, region, map->list) {
        if (region->is_mapped)
            munmap((void *)region->low, region->high - region->low);
        gx_sparse_table_free(region->marks, region->max_bytes + 1);
        gx_sparse_table_free(region->pages, region->max_bytes / GX_PAGE_BYTES + 1);
        g_free(region);
    }
    g_ptr_array_unref(map->list);
    g_hash_table_unref(map->opened);
    g_free(map);
}

GxMemoryRegion *gx_memory_map_add(GxMemoryMap *map, GxTracedArray array, void *start, gsize bytes)
{
    GxMemoryRegion *region = g_new(GxMemoryRegion, 1);
    *region = (GxMemoryRegion){.start = start,
                               .bytes = bytes,
                               .element_bytes = array.element_bytes,
                               .max_bytes = bytes,
                               .low = (guintptr)start,
                               .high = (guintptr)start + bytes,
                               .index = map->list->len,
                               .is_shared = array.is_shared,
                               .marks = gx_sparse_table_new(bytes + 1),
                               .pages = gx_sparse_table_new(bytes / GX_PAGE_BYTES + 1)};
    g_ptr_array_add(map->list, region);
    g_array_append_val(map->inspection->arrays, array);
    return region;
}

GxMemoryRegion *gx_memory_map_allocate(GxMemoryMap *map, GxTracedArray array, gsize bytes,
                                       const GxArrayContents *contents, GError **error)
{
    g_autofree char *name = array.name;
    if (!contents->is_large && !gx_pages_check_available(bytes, error))
        return NULL;
    for (gsize margin = WIDEST_MARGIN; margin >= NARROWEST_MARGIN; margin /= 16) {
        char *low = mmap(NULL, bytes + 2 * margin, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (low != MAP_FAILED && mprotect(low + margin, bytes, PROT_READ | PROT_WRITE) == 0) {
            array.name = g_steal_pointer(&name);
            GxMemoryRegion *region = gx_memory_map_add(map, array, low + margin, bytes);
            region->low -= margin;
            region->high += margin;
            region->is_mapped = TRUE;
            region->contents = *contents;
            if (contents->is_large)
                madvise(region->start, bytes, MADV_NOHUGEPAGE);
            return region;
        }
        if (low != MAP_FAILED)
            munmap(low, bytes + 2 * margin);
    }
    return gx_fail_null(error, GX_ERROR_FAILED, _("An array of %s cannot be allocated: %s."),
                        gx_format_bytes((double)bytes).text, g_strerror(errno));
}

void *gx_memory_map_allocate_table(GxMemoryMap *map, gsize bytes, GError **error)
{
    GxTracedArray array = {.name = g_strdup("table"), .shape = {1, {bytes}}, .element_bytes = 1};
    GxMemoryRegion *region =
        gx_memory_map_allocate(map, array, bytes, &(GxArrayContents){0}, error);
    return region ? region->start : NULL;
}

/* The gap between two shared arrays is split in the middle, as a margin for each. */
void gx_memory_map_add_shared(GxMemoryMap *map, const GxSymbols *symbols)
{
    GxMemoryRegion *before = NULL;
    GX_FOR_ALL (GxSharedArray, each, symbols->shared) {
        GxTracedArray array = each->array;
        array.name = g_strdup(array.name);
        GxMemoryRegion *region = gx_memory_map_add(
            map, array, each->start, each->is_dynamic ? GX_DYNAMIC_SHARED_BYTES : each->bytes);
        region->is_dynamic = each->is_dynamic;
        region->low = before ? (guintptr)(before->start + before->bytes) / 2 + region->low / 2
                             : (guintptr)symbols->shared_start;
        region->high = (guintptr)symbols->shared_start + symbols->shared_bytes;
        if (before)
            before->high = region->low;
        before = region;
    }
}

void gx_memory_map_set_dynamic_bytes(GxMemoryMap *map, gsize bytes)
{
    GX_FOR_PTRS (GxMemoryRegion, region, map->list)
        region->bytes = region->is_dynamic ? bytes : region->bytes;
}

GxMemoryRegion *gx_memory_map_find(const GxMemoryMap *map, guintptr address)
{
    GX_FOR_PTRS (GxMemoryRegion, region, map->list)
        if (address >= region->low && address < region->high)
            return region;
    return NULL;
}

gsize gx_memory_region_touch(GxMemoryRegion *region, gsize offset, gsize bytes)
{
    gsize count = 0;
    for (gsize page = offset / GX_PAGE_BYTES; page * GX_PAGE_BYTES < offset + bytes; page++) {
        if (region->pages[page] & GX_PAGE_TOUCHED)
            continue;
        region->pages[page] |= GX_PAGE_TOUCHED;
        count++;
        if (region->contents.fill)
            region->contents.fill(region->start, page * GX_PAGE_BYTES,
                                  MIN((page + 1) * GX_PAGE_BYTES, region->bytes),
                                  region->contents.data);
    }
    return count;
}

gsize gx_memory_region_touch_finely(GxMemoryRegion *region, gsize offset, gsize bytes)
{
    gsize count = 0;
    for (gsize part = offset / FINE_PART_BYTES; part * FINE_PART_BYTES < offset + bytes; part++) {
        gsize first = part * FINE_PART_BYTES;
        guint8 *page = &region->pages[first / GX_PAGE_BYTES];
        if (region->marks[part])
            continue;
        region->marks[part] = GX_MARK_INITIALIZED;
        count += !(*page & GX_PAGE_TOUCHED);
        *page |= GX_PAGE_TOUCHED;
        if (region->contents.fill)
            region->contents.fill(region->start, first, MIN(first + FINE_PART_BYTES, region->bytes),
                                  region->contents.data);
    }
    return count;
}

/* Fills the pages of a large array that a copy will use. Returns FALSE if the copy is too long for
 * that. */
static gboolean prepare_bytes(const GxMemoryMap *map, const char *start, gsize bytes)
{
    GxMemoryRegion *region = gx_memory_map_find(map, (guintptr)start);
    if (!region || !region->contents.is_large)
        return TRUE;
    if (bytes <= GX_MAX_COPIED_BYTES)
        gx_memory_region_touch(region, start - region->start, bytes);
    return bytes <= GX_MAX_COPIED_BYTES;
}

gboolean gx_memory_map_copy(GxMemoryMap *map, void *to, const void *from, gsize bytes)
{
    const GxMemoryRegion *target = gx_memory_map_find(map, (guintptr)to),
                         *source = gx_memory_map_find(map, (guintptr)from);
    if (target ? !source && target->contents.is_large : source && source->contents.is_large)
        return TRUE;
    if (!prepare_bytes(map, to, bytes) || !prepare_bytes(map, from, bytes))
        return FALSE;
    memmove(to, from, bytes);
    return TRUE;
}

void gx_memory_map_clear(GxMemoryMap *map, void *start, gsize bytes)
{
    const GxMemoryRegion *region = gx_memory_map_find(map, (guintptr)start);
    g_return_if_fail(region);
    gx_memory_map_mark_initialized(map, start, bytes);
    gsize offset = (char *)start - region->start;
    for (gsize at = offset, next = 0; at < offset + bytes; at = next) {
        next = MIN((at / GX_PAGE_BYTES + 1) * GX_PAGE_BYTES, offset + bytes);
        if (!region->contents.is_large || region->pages[at / GX_PAGE_BYTES] & GX_PAGE_TOUCHED)
            memset(region->start + at, 0, next - at);
    }
}

/* A large array counts as wholly initialised at once, since marking each byte could take as much
 * memory as the array. */
void gx_memory_map_mark_initialized(GxMemoryMap *map, const void *start, gsize bytes)
{
    GxMemoryRegion *region = gx_memory_map_find(map, (guintptr)start);
    if (!region)
        return;
    gsize first = (const char *)start - region->start;
    region->contents.is_filled |= bytes == region->bytes || region->contents.is_large;
    for (gsize i = first; !region->contents.is_filled && i < MIN(first + bytes, region->bytes); i++)
        region->marks[i] |= GX_MARK_INITIALIZED;
}

gsize gx_memory_map_clear_shared(GxMemoryMap *map)
{
    gsize bytes = 0;
    GX_FOR_PTRS (GxMemoryRegion, region, map->list) {
        if (region->is_shared) {
            memset(region->start, 0, region->bytes);
            memset(region->marks, 0, region->bytes);
            bytes += region->bytes;
        }
    }
    return bytes;
}

gboolean gx_memory_map_allow_access(GxMemoryMap *map, const GxMemoryRegion *region,
                                    guintptr address, gsize bytes)
{
    if (address + bytes > region->high || !region->is_mapped)
        return address + bytes <= region->high;
    guintptr page = address & -(guintptr)sysconf(_SC_PAGESIZE);
    if (g_hash_table_size(map->opened) == MAX_OPENED_PAGES)
        return FALSE;
    g_hash_table_add(map->opened, (gpointer)page);
    return mprotect((void *)page, address + bytes - page, PROT_READ | PROT_WRITE) == 0;
}

/* Appends the ranges of the region's elements that were used in the same way. */
static void report_region(const GxMemoryRegion *region, GxInspection *inspection)
{
    GArray *list = inspection->ranges;
    GxElementRange *last = NULL;
    guint first = list->len;
    for (gsize i = 0, count = region->bytes / region->element_bytes; i < count; i++) {
        gsize at = i * region->element_bytes, page = at / GX_PAGE_BYTES;
        gint64 use = 0;
        if (!(region->pages[page] & GX_PAGE_MARKED)) {
            i = ((page + 1) * GX_PAGE_BYTES - 1) / region->element_bytes;
            continue;
        }
        for (gsize j = 0; j < region->element_bytes; j++)
            use |= region->marks[at + j] & ~GX_MARK_INITIALIZED;
        if (last && last->use == use && last->first + last->count == (gint64)i) {
            last->count++;
        } else if (use != 0 && list->len - first == MAX_RANGES) {
            inspection->lacks_ranges = TRUE;
            return;
        } else if (use != 0) {
            g_array_append_vals(list, &(GxElementRange){region->index, (gint64)i, 1, use}, 1);
            last = &g_array_index(list, GxElementRange, list->len - 1);
        }
    }
}

void gx_memory_map_report(const GxMemoryMap *map)
{
    GxInspection *inspection = map->inspection;
    GX_FOR_PTRS (GxMemoryRegion, region, map->list) {
        GxTracedArray *array = GX_ARRAY_AT(inspection, region->index);
        array->is_result &=
            !region->has_atomics && (region->is_written || !region->contents.is_filled);
        if (region->is_dynamic)
            array->shape = (GxShape){1, {region->bytes / region->element_bytes}};
        else if (region->is_shared && region->is_used)
            inspection->shared_bytes += (gint64)region->bytes;
        else if (region->is_used)
            report_region(region, inspection);
    }
}
