#include "cudart/memory/regions.h"

#include "common/util/for-each.h"

#include <sys/mman.h>
#include <unistd.h>

/* A region takes up to three of the 65,530 mappings that Linux allows, and the stacks of a block's
 * threads need many too. Beyond this number, small allocations share regions. */
#define MAX_SEPARATE_REGIONS 2048
#define SHARED_REGION_BYTES ((gsize)4 << 20)
#define MAX_SHARING_BYTES (SHARED_REGION_BYTES / 4)
/* An allocation that lacks a `* sizeof` is overrun by up to seven times its size. The margin after
 * it is that long, so that such a fault can be traced to it. */
#define MARGIN_FACTOR 8
#define MAX_MARGIN_BYTES ((gsize)1 << 30)

/* The shared region that is being filled. */
typedef struct {
    GxPageRegion *region;
    char *next;
} Filling;

static GHashTable *fillings; /* by owner */
static GPtrArray *opened;
static guint n_separate;

gsize gx_page_bytes(void)
{
    return getpagesize();
}

char *gx_page_floor(const void *address)
{
    return (char *)address - (guintptr)address % gx_page_bytes();
}

char *gx_page_ceiling(const void *address)
{
    return gx_page_floor((const char *)address + gx_page_bytes() - 1);
}

static gboolean protect(char *start, const char *end, gboolean is_open)
{
    return mprotect(start, end - start, is_open ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

static char *reserve(char *address, gsize bytes)
{
    return mmap(address, bytes, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1, 0);
}

static GxPageRegion *new_region(gsize bytes, gboolean is_host_accessible, gboolean is_shared)
{
    gsize after = CLAMP(MARGIN_FACTOR * bytes, GX_GPU_PAGE_BYTES, MAX_MARGIN_BYTES);
    gsize total = 2 * GX_GPU_PAGE_BYTES + bytes + gx_page_bytes() + after;
    char *mapping = reserve(NULL, total);
    if (mapping == MAP_FAILED)
        return NULL;

    /* The system can use huge pages only from a multiple of their size. */
    char *start = mapping + 2 * GX_GPU_PAGE_BYTES - (guintptr)mapping % GX_GPU_PAGE_BYTES;
    GxPageRegion region = {.margin_start = mapping,
                           .start = start,
                           .end = gx_page_ceiling(start + bytes),
                           .margin_end = gx_page_ceiling(mapping + total),
                           .is_host_accessible = is_host_accessible,
                           .is_shared = is_shared,
                           .is_open = is_host_accessible,
                           .references = 1};
    if (is_host_accessible && !protect(region.start, region.end, TRUE)) {
        munmap(mapping, total);
        return NULL;
    }
    /* This helps a small region too: the system then keeps it apart from its margins, and need not
     * split and join them each time that it is opened and closed. */
    madvise(region.start, region.end - region.start, MADV_HUGEPAGE);
    n_separate += !is_shared;
    return g_memdup2(&region, sizeof region);
}

static GxPageRegion *allocate_shared(gsize bytes, gboolean is_host_accessible, int owner,
                                     char **start)
{
    if (!fillings)
        fillings = g_hash_table_new(NULL, NULL);
    Filling *filling = g_hash_table_lookup(fillings, GINT_TO_POINTER(owner));
    if (!filling) {
        filling = g_new0(Filling, 1);
        g_hash_table_insert(fillings, GINT_TO_POINTER(owner), filling);
    }
    if (!filling->region || filling->next + bytes > filling->region->end) {
        g_clear_pointer(&filling->region, gx_region_unref);
        filling->region = new_region(SHARED_REGION_BYTES, is_host_accessible, TRUE);
        if (!filling->region)
            return NULL;
        filling->next = filling->region->start;
    }
    *start = filling->next;
    filling->next += bytes;
    filling->region->references++;
    return filling->region;
}

GxPageRegion *gx_region_allocate(gsize bytes, gboolean is_host_accessible, int owner, char **start)
{
    if (n_separate >= MAX_SEPARATE_REGIONS && bytes <= MAX_SHARING_BYTES)
        return allocate_shared(bytes, is_host_accessible, owner, start);
    GxPageRegion *region = new_region(bytes, is_host_accessible, FALSE);
    if (region)
        *start = region->end - bytes;
    return region;
}

void gx_region_unref(GxPageRegion *region)
{
    if (--region->references > 0)
        return;
    while (opened && g_ptr_array_remove_fast(opened, region))
        continue;
    munmap(region->margin_start, region->margin_end - region->margin_start);
    g_free(region);
}

void gx_region_discard(GxPageRegion *region)
{
    if (region->is_shared)
        return;
    reserve(region->margin_start, region->margin_end - region->margin_start);
    region->is_discarded = TRUE;
    region->is_open = region->has_open_margin = FALSE;
    n_separate--;
}

static void close_later(GxPageRegion *region)
{
    if (!opened)
        opened = g_ptr_array_new();
    g_ptr_array_add(opened, region);
}

gboolean gx_region_open(GxPageRegion *region)
{
    if (region->is_open)
        return TRUE;
    close_later(region);
    return region->is_open = protect(region->start, region->end, TRUE);
}

gboolean gx_region_open_margin(GxPageRegion *region, const void *address)
{
    char *start =
        (const char *)address < region->start ? region->start - GX_GPU_PAGE_BYTES : region->end;
    if (!region->has_open_margin)
        close_later(region);
    region->has_open_margin = TRUE;
    return protect(start, start + GX_GPU_PAGE_BYTES, TRUE);
}

void gx_regions_close(void)
{
    if (!opened)
        return;
    GX_FOR_PTRS (GxPageRegion, region, opened) {
        if (region->has_open_margin) {
            protect(region->margin_start, region->start, FALSE);
            protect(region->end, region->margin_end, FALSE);
            region->has_open_margin = FALSE;
        }
        if (region->is_open && (!region->is_host_accessible || region->is_discarded)) {
            protect(region->start, region->end, FALSE);
            region->is_open = FALSE;
        }
    }
    g_ptr_array_set_size(opened, 0);
}

void gx_region_force_open(const GxPageRegion *region)
{
    protect(region->start, region->end, TRUE);
}
