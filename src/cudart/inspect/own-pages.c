#include "cudart/inspect/own-pages.h"

#include "cudart/memory/allocations.h"
#include "cudart/memory/large-blocks.h"

#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* since Linux 5.14; older kernels refuse it */
#endif

#define MAX_BYTES ((gsize)512 << 20)
#define CHUNK_PAGES 4096
/* The stacks of the emulator's threads are smaller than this, and there are thousands. */
#define STACK_BYTES ((gsize)1 << 20)

/* Pages that have never been used are left alone, as their first use is a fault with a GPU too. */
static gsize restore_range(char *start, const char *end, gsize most_bytes)
{
    gsize page = gx_page_bytes(), done = 0;
    unsigned char is_resident[CHUNK_PAGES];
    while (start < end && done < most_bytes) {
        gsize count = MIN((gsize)(end - start) / page, CHUNK_PAGES);
        if (mincore(start, count * page, is_resident) != 0)
            break;
        for (gsize from = 0, to = 0; from < count; from = to + 1) {
            for (to = from; to < count && is_resident[to] & 1;)
                to++;
            gsize bytes = (to - from) * page;
            if (bytes > 0 && madvise(start + from * page, bytes, MADV_POPULATE_WRITE) == 0)
                done += bytes;
        }
        start += count * page;
    }
    return done;
}

/* A larger mapping than this computer's memory only reserves addresses. */
static gboolean is_for_host_code(const char *start, gsize bytes, gboolean follows_guard)
{
    const GxAllocation *allocation = gx_allocation_near(start);
    if (allocation && allocation->region)
        return gx_allocation_is_host_accessible(allocation);
    return !gx_large_blocks_is_left_out(start) && (bytes >= STACK_BYTES || !follows_guard) &&
           bytes / gx_page_bytes() <= (gsize)sysconf(_SC_PHYS_PAGES);
}

gsize gx_own_pages_restore(void)
{
    g_autofree char *maps = NULL;
    if (!g_file_get_contents("/proc/self/maps", &maps, NULL, NULL))
        return 0;
    gsize done = 0;
    const char *guard_end = NULL;
    for (char *at = maps, *line_end; (line_end = strchr(at, '\n')); at = line_end + 1) {
        char *start = GSIZE_TO_POINTER(g_ascii_strtoull(at, &at, 16)),
             *end = GSIZE_TO_POINTER(g_ascii_strtoull(at + 1, &at, 16));
        if (strncmp(at, " ---p", 5) == 0)
            guard_end = end;
        else if (strncmp(at, " rw-p", 5) == 0 && done < MAX_BYTES &&
                 is_for_host_code(start, end - start, start == guard_end))
            done += restore_range(start, end, MAX_BYTES - done);
    }
    return done;
}
