#include "engine/host/guarded-pages.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/host/cpu-info.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>

#define FENCE_BYTES ((gsize)1 << 20)
#define LARGE_BYTES ((gsize)16 << 20)

gboolean gx_pages_check_available(gsize bytes, GError **error)
{
    double available = bytes >= LARGE_BYTES ? gx_cpu_available_memory() : (double)bytes;
    if ((double)bytes > available)
        return gx_fail(error, GX_ERROR_FAILED,
                       _("An array needs %s of memory, but only %s is free. Close other "
                         "programs, or choose a smaller size."),
                       gx_format_bytes((double)bytes).text, gx_format_bytes(available).text);
    return TRUE;
}

void *gx_pages_allocate(gsize bytes, GError **error)
{
    if (!gx_pages_check_available(bytes, error))
        return NULL;

    char *start =
        mmap(NULL, bytes + 2 * FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + FENCE_BYTES, bytes, PROT_READ | PROT_WRITE) != 0) {
        int code = errno;
        if (start != MAP_FAILED)
            gx_pages_release(start + FENCE_BYTES, bytes);
        return gx_fail_null(error, GX_ERROR_FAILED, _("An array of %s cannot be allocated: %s."),
                            gx_format_bytes((double)bytes).text, g_strerror(code));
    }
    madvise(start + FENCE_BYTES, bytes, MADV_HUGEPAGE);
    return start + FENCE_BYTES;
}

void gx_pages_release(void *memory, gsize bytes)
{
    munmap((char *)memory - FENCE_BYTES, bytes + 2 * FENCE_BYTES);
}

void gx_pages_fill(void *memory, guint32 word, gsize count)
{
#pragma omp parallel for if (count > 1 << 16)
    for (gsize i = 0; i < count; i++)
        ((guint32 *)memory)[i] = word;
}
