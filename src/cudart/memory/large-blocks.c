#include "cudart/memory/large-blocks.h"

#include "cudart/memory/allocations.h"

#include <sys/mman.h>

#define LEAST_BYTES ((gsize)1 << 20)
#define MAX_BLOCKS 64

typedef struct {
    char *start; /* NULL for a free place */
    gsize bytes;
    char *first, *end; /* the pages that are left out of the current fork, if any */
} LargeBlock;

static LargeBlock blocks[MAX_BLOCKS];
static int n_places; /* that have ever been used */
static GRecMutex mutex;

void gx_large_blocks_add(void *start, gsize bytes)
{
    if (!start || bytes < LEAST_BYTES)
        return;
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&mutex);
    for (int i = 0; i < MAX_BLOCKS; i++) {
        if (blocks[i].start && blocks[i].start != start)
            continue;
        blocks[i].bytes = bytes;
        g_atomic_pointer_set(&blocks[i].start, (char *)start);
        g_atomic_int_set(&n_places, MAX(n_places, i + 1));
        return;
    }
}

void gx_large_blocks_remove(const void *start)
{
    for (int i = g_atomic_int_get(&n_places); start && i-- > 0;) {
        if (g_atomic_pointer_get(&blocks[i].start) != start)
            continue;
        G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&mutex);
        g_atomic_pointer_set(&blocks[i].start, NULL);
    }
}

void gx_large_blocks_begin_fork(void)
{
    g_rec_mutex_lock(&mutex);
    for (LargeBlock *block = blocks; block < blocks + n_places; block++) {
        /* Kernels can use registered memory. */
        if (!block->start || gx_allocations_overlap(block->start, block->bytes))
            continue;
        block->first = gx_page_ceiling(block->start);
        block->end = gx_page_floor(block->start + block->bytes);
        madvise(block->first, block->end - block->first, MADV_DONTFORK);
    }
}

void gx_large_blocks_end_fork(void)
{
    for (LargeBlock *block = blocks; block < blocks + n_places; block++) {
        if (block->first)
            madvise(block->first, block->end - block->first, MADV_DOFORK);
        block->first = block->end = NULL;
    }
    g_rec_mutex_unlock(&mutex);
}

gboolean gx_large_blocks_is_left_out(const char *address)
{
    for (const LargeBlock *block = blocks; block < blocks + n_places; block++)
        if (address >= block->first && address < block->end)
            return TRUE;
    return FALSE;
}
