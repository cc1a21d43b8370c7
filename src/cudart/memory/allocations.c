#include "cudart/memory/allocations.h"

#include "common/util/for-each.h"
#include "cudart/base/session.h"
#include "cudart/memory/memory-limit.h"
#include "cudart/memory/memory-lock.h"
#include "cudart/memory/source-text.h"

/* How many freed allocations are remembered, and how much address space they may keep. */
#define MAX_FREED 1024
#define MAX_FREED_BYTES ((gsize)64 << 30)
#define ALLOCATING_FUNCTIONS "cuda\\w*[Aa]lloc\\w*|cudaHostRegister"

static GTree *by_start; /* with the freed ones */
static GQueue freed;
static gsize freed_bytes;
static GArray *used_bytes; /* by device */

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return ((guintptr)a > (guintptr)b) - ((guintptr)a < (guintptr)b);
}

static GTree *tree(void)
{
    if (!by_start)
        by_start = g_tree_new(compare_addresses);
    return by_start;
}

static gsize *used_on(int device)
{
    if (!used_bytes)
        used_bytes = g_array_new(FALSE, TRUE, sizeof(gsize));
    g_array_set_size(used_bytes, MAX(used_bytes->len, (guint)device + 1));
    return &g_array_index(used_bytes, gsize, device);
}

static gsize aligned(gsize bytes)
{
    return (bytes + GX_ALLOCATION_ALIGNMENT - 1) / GX_ALLOCATION_ALIGNMENT *
           GX_ALLOCATION_ALIGNMENT;
}

static gsize reserved_bytes(const GxAllocation *allocation)
{
    const GxPageRegion *region = allocation->region;
    return region->is_shared ? 0 : region->margin_end - region->margin_start;
}

static void forget_oldest_freed(void)
{
    GxAllocation *oldest = g_queue_pop_head(&freed);
    freed_bytes -= reserved_bytes(oldest);
    g_tree_remove(tree(), oldest->start);
    gx_region_unref(oldest->region);
    g_free(oldest);
}

static gboolean find_pages(GxAllocation *allocation)
{
    int owner = allocation->device * (GX_ALLOCATION_PINNED + 1) + (int)allocation->kind;
    for (;;) {
        allocation->region =
            gx_region_allocate(aligned(allocation->bytes), allocation->kind != GX_ALLOCATION_DEVICE,
                               owner, &allocation->start);
        if (allocation->region || freed.length == 0)
            return allocation->region != NULL;
        forget_oldest_freed();
    }
}

GxAllocation *gx_allocation_new(const GxAllocation *model)
{
    GX_LOCK_MEMORY();
    GxAllocation allocation = *model;
    gsize room = model->kind == GX_ALLOCATION_DEVICE
                     ? gx_session.device->memory_bytes - *used_on(model->device)
                     : G_MAXSIZE / 16;
    if (model->bytes > room || aligned(model->bytes) > room ||
        (model->kind <= GX_ALLOCATION_PINNED && !find_pages(&allocation)))
        return NULL;
    if (model->kind == GX_ALLOCATION_DEVICE)
        *used_on(model->device) += aligned(model->bytes);
    if (model->pool) {
        model->pool->bytes += model->bytes;
        model->pool->most_bytes = MAX(model->pool->most_bytes, model->pool->bytes);
    }
    if (allocation.region)
        gx_memory_limit_note_allocation(model->bytes);
    /* Writes are noticed when a region is opened, which tells nothing about a shared one. */
    if (model->kind != GX_ALLOCATION_DEVICE || !allocation.region || allocation.region->is_shared)
        allocation.written_to = allocation.bytes;
    allocation.visit = gx_source_count_visit(model->site, &by_start);

    GxAllocation *added = g_memdup2(&allocation, sizeof allocation);
    g_tree_insert(tree(), added->start, added);
    return added;
}

void gx_allocation_free(GxAllocation *allocation, GxCallSite site)
{
    GX_LOCK_MEMORY();
    if (!allocation->region) {
        g_tree_remove(tree(), allocation->start);
        g_free(allocation);
        return;
    }
    if (allocation->kind == GX_ALLOCATION_DEVICE)
        *used_on(allocation->device) -= aligned(allocation->bytes);
    if (allocation->pool)
        allocation->pool->bytes -= allocation->bytes;
    allocation->is_freed = TRUE;
    allocation->freed_at = site;
    gx_region_discard(allocation->region);
    g_queue_push_tail(&freed, allocation);
    freed_bytes += reserved_bytes(allocation);
    while (freed.length > MAX_FREED || freed_bytes > MAX_FREED_BYTES)
        forget_oldest_freed();
}

void gx_allocations_reset_device(int device, GxCallSite site)
{
    GX_LOCK_MEMORY();
    g_autoptr(GPtrArray) all = gx_allocations_list();
    GX_FOR_PTRS (GxAllocation, allocation, all)
        if (allocation->device == device && !gx_allocation_is_variable(allocation))
            gx_allocation_free(allocation, site);
}

static GxAllocation *value_of(GTreeNode *node)
{
    return node ? g_tree_node_value(node) : NULL;
}

/* Returns the last allocation that starts at or before the address, and gives the next one. */
static GxAllocation *find_neighbors(const void *address, GxAllocation **next)
{
    GTreeNode *after = g_tree_upper_bound(tree(), address);
    *next = value_of(after);
    return value_of(after ? g_tree_node_previous(after) : g_tree_node_last(tree()));
}

static gboolean holds(const GxAllocation *allocation, const char *address)
{
    return allocation && (guintptr)address - (guintptr)allocation->start < allocation->bytes;
}

static gboolean has_in_margins(const GxAllocation *allocation, const char *address)
{
    const GxPageRegion *region = allocation ? allocation->region : NULL;
    return region && address >= region->margin_start && address < region->margin_end;
}

GxAllocation *gx_allocation_near(const void *address)
{
    GX_LOCK_MEMORY();
    GxAllocation *next = NULL, *previous = find_neighbors(address, &next);
    if (holds(previous, address) || has_in_margins(previous, address))
        return previous;
    return has_in_margins(next, address) ? next : NULL;
}

GxAllocation *gx_allocation_at(const void *address)
{
    GX_LOCK_MEMORY();
    GxAllocation *allocation = gx_allocation_near(address);
    return holds(allocation, address) && !allocation->is_freed ? allocation : NULL;
}

gboolean gx_allocations_overlap(const void *start, gsize bytes)
{
    GX_LOCK_MEMORY();
    GxAllocation *next = NULL;
    find_neighbors(start, &next);
    return gx_allocation_at(start) ||
           (next && !next->is_freed && (guintptr)next->start - (guintptr)start < bytes);
}

GPtrArray *gx_allocations_list(void)
{
    GX_LOCK_MEMORY();
    GPtrArray *list = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(tree()); node; node = g_tree_node_next(node))
        if (!value_of(node)->is_freed)
            g_ptr_array_add(list, value_of(node));
    return list;
}

gsize gx_allocations_used_bytes(int device)
{
    GX_LOCK_MEMORY();
    return *used_on(device);
}

const char *gx_allocation_name(GxAllocation *allocation)
{
    if (allocation->name)
        return allocation->name;
    g_autofree char *argument =
        gx_source_argument(allocation->site, ALLOCATING_FUNCTIONS, allocation->visit, 0);
    const char *ampersand = argument ? strchr(argument, '&') : NULL;
    if (!ampersand)
        return NULL;
    const char *start = ampersand + 1 + strspn(ampersand + 1, "( \t");
    g_autofree char *name = g_strstrip(g_strndup(start, strcspn(start, "()")));
    return allocation->name = *name ? g_intern_string(name) : NULL;
}

char *gx_allocation_size_text(const GxAllocation *allocation)
{
    if (!allocation->function || strstr(allocation->function, "Pitch") ||
        strstr(allocation->function, "3D"))
        return NULL;
    return gx_source_argument(allocation->site, ALLOCATING_FUNCTIONS, allocation->visit, 1);
}

gboolean gx_allocation_is_variable(const GxAllocation *allocation)
{
    return allocation->kind >= GX_ALLOCATION_DEVICE_VARIABLE;
}

gboolean gx_allocation_is_host_accessible(const GxAllocation *allocation)
{
    return allocation->kind != GX_ALLOCATION_DEVICE &&
           allocation->kind != GX_ALLOCATION_DEVICE_VARIABLE &&
           allocation->kind != GX_ALLOCATION_CONSTANT_VARIABLE;
}

void gx_allocation_mark_written(GxAllocation *allocation, const void *start, gsize bytes)
{
    GX_LOCK_MEMORY();
    gsize from = (const char *)start - allocation->start;
    gboolean is_first = gx_allocation_is_unwritten(allocation);
    allocation->only_writer = 0;
    allocation->written_from = is_first ? from : MIN(allocation->written_from, from);
    allocation->written_to = MAX(allocation->written_to, from + bytes);
}

gboolean gx_allocation_is_unwritten(const GxAllocation *allocation)
{
    return allocation->written_from == allocation->written_to;
}
