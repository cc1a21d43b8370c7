#include "engine/tracer/memory/sparse-table.h"

#include <errno.h>
#include <sys/mman.h>

void *gx_sparse_table_new(gsize bytes)
{
    void *table = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (table == MAP_FAILED)
        g_error("%zu bytes cannot be mapped: %s", bytes, g_strerror(errno));
    madvise(table, bytes, MADV_NOHUGEPAGE);
    return table;
}

void gx_sparse_table_free(void *table, gsize bytes)
{
    if (table)
        munmap(table, bytes);
}
