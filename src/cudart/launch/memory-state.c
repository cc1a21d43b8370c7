#include "cudart/launch/memory-state.h"

#include "common/util/for-each.h"
#include "cudart/memory/device-access.h"
#include "engine/emulator/host-threads.h"
#include "engine/host/cpu-info.h"
#include "engine/host/guarded-pages.h"
#include "engine/host/module-loader.h"

#include <string.h>
#include <sys/mman.h>

#define MAX_ALLOCATIONS 64
#define MAX_COPIED_BYTES ((gsize)2 << 30)
#define CHUNK_BYTES ((gsize)2 << 20)

typedef struct {
    GBytes *contents;
    gsize bytes;
    char *data;
} Copy;

static GPtrArray *copies; /* all that are in use, the latest last */
static gsize copied_bytes;

static void free_copy(gpointer data)
{
    Copy *copy = data;
    g_ptr_array_remove(copies, copy);
    copied_bytes -= copy->bytes;
    gx_pages_release(copy->data, copy->bytes);
    g_free(copy);
}

/* The copies take at most a quarter of the memory that was free at first. */
static gboolean has_room_for(gsize bytes)
{
    static gsize limit;
    if (limit == 0)
        limit = MIN(MAX_COPIED_BYTES, (gsize)(gx_cpu_available_memory() / 4) + 1);
    return copied_bytes + bytes <= limit;
}

typedef struct {
    const char *one, *other;
    gsize bytes, taken;
    gboolean differs;
} Comparison;

static void compare_chunks(gpointer data)
{
    Comparison *self = data;
    while (!g_atomic_int_get(&self->differs)) {
        gsize at = __atomic_fetch_add(&self->taken, CHUNK_BYTES, __ATOMIC_RELAXED);
        if (at >= self->bytes)
            return;
        if (memcmp(self->one + at, self->other + at, MIN(CHUNK_BYTES, self->bytes - at)) != 0)
            g_atomic_int_set(&self->differs, TRUE);
    }
}

static gboolean are_equal(const char *one, const char *other, gsize bytes)
{
    Comparison comparison = {.one = one, .other = other, .bytes = bytes};
    gx_host_threads_run(compare_chunks, &comparison,
                        MIN(bytes / CHUNK_BYTES, gx_host_threads_count() - 1));
    return !comparison.differs;
}

static GBytes *find_or_copy(const char *start, gsize bytes)
{
    if (!copies)
        copies = g_ptr_array_new();
    for (guint i = copies->len; i-- > 0;) {
        const Copy *copy = copies->pdata[i];
        if (copy->bytes == bytes && are_equal(copy->data, start, bytes))
            return g_bytes_ref(copy->contents);
    }
    char *data = has_room_for(bytes) ? gx_pages_allocate(bytes, NULL) : NULL;
    if (!data)
        return NULL;
    /* Snapshots have no use for the copies. */
    madvise(gx_page_floor(data), data + bytes - gx_page_floor(data), MADV_DONTFORK);
    memcpy(data, start, bytes);
    Copy *copy = g_memdup2(&(Copy){.bytes = bytes, .data = data}, sizeof *copy);
    copy->contents = g_bytes_new_with_free_func(copy->data, bytes, free_copy, copy);
    copied_bytes += bytes;
    g_ptr_array_add(copies, copy);
    return copy->contents;
}

gsize gx_memory_state_bytes(const void *code)
{
    gsize bytes = gx_module_writable_range(code).bytes;
    guint count = 0;
    g_autoptr(GPtrArray) all = gx_allocations_list();
    GX_FOR_PTRS (GxAllocation, allocation, all) {
        /* The program may have freed memory that is still registered. */
        if (allocation->kind == GX_ALLOCATION_REGISTERED || ++count > MAX_ALLOCATIONS)
            return G_MAXSIZE;
        bytes += gx_allocation_is_variable(allocation) ? 0 : allocation->bytes;
    }
    return bytes;
}

static void clear_piece(gpointer piece)
{
    g_bytes_unref(((GxMemoryPiece *)piece)->contents);
}

static gboolean add_piece(GArray *state, char *start, gsize bytes, gboolean is_device_memory)
{
    if (bytes == 0)
        return TRUE;
    GxMemoryPiece piece = {.start = start,
                           .is_device_memory = is_device_memory,
                           .contents = find_or_copy(start, bytes)};
    if (piece.contents)
        g_array_append_val(state, piece);
    return piece.contents != NULL;
}

static gboolean add_allocation(GArray *state, const GxAllocation *allocation)
{
    gx_device_access_open(allocation->start, GX_ACCESS_READ);
    return add_piece(state, allocation->start, allocation->bytes,
                     allocation->kind == GX_ALLOCATION_DEVICE);
}

/* Each `__device__` variable is a piece by itself, and so is each gap between two. */
static gboolean add_variables(GArray *state, const void *code, GPtrArray *allocations)
{
    GxModuleRange all = gx_module_writable_range(code);
    char *done = all.start, *end = all.start + all.bytes;
    GX_FOR_PTRS (GxAllocation, each, allocations) {
        if (each->kind != GX_ALLOCATION_DEVICE_VARIABLE || each->start < done || each->start >= end)
            continue;
        if (!add_piece(state, done, each->start - done, FALSE) ||
            !add_piece(state, each->start, each->bytes, TRUE))
            return FALSE;
        done = each->start + each->bytes;
    }
    return add_piece(state, done, end - done, FALSE);
}

GArray *gx_memory_state_take(const void *code, GPtrArray *first)
{
    g_autoptr(GArray) state = g_array_new(FALSE, FALSE, sizeof(GxMemoryPiece));
    g_array_set_clear_func(state, clear_piece);
    g_autoptr(GPtrArray) all = gx_allocations_list();
    gboolean is_whole = TRUE;
    gx_cuda_begin_device_access();
    GX_FOR_PTRS (GxAllocation, allocation, first)
        is_whole = is_whole && add_allocation(state, allocation);
    GX_FOR_PTRS (GxAllocation, allocation, all)
        if (!gx_allocation_is_variable(allocation) && !g_ptr_array_find(first, allocation, NULL))
            is_whole = is_whole && add_allocation(state, allocation);
    gx_cuda_end_device_access();
    return is_whole && add_variables(state, code, all) ? g_steal_pointer(&state) : NULL;
}
