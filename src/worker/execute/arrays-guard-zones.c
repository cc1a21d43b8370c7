/* Reads the poison in and around the arrays, to find unwritten elements and writes out of
 * bounds. */
#include "worker/execute/arrays-private.h"

/* The size of the unmapped fence that gx_pages_allocate() puts on each side of an array. */
#define NEAR_BYTES (1 << 20)

guint64 gx_arrays_count_unwritten(const GxArrays *arrays, guint64 *first)
{
    const Buffer *output = &arrays->buffers[arrays->output];
    const guint32 *words = (const guint32 *)output->host;
    gsize each = output->element_bytes / 4;
    if (arrays->point.operation->works_in_place)
        return 0;
    guint64 count = 0, lowest = G_MAXUINT64, elements = output->bytes / output->element_bytes;

#pragma omp parallel for reduction(+ : count) reduction(min : lowest) if (elements > 1 << 16)
    for (guint64 i = 0; i < elements; i++) {
        if (words[i * each] == output->poison && words[(i + 1) * each - 1] == output->poison) {
            count++;
            lowest = MIN(lowest, i);
        }
    }
    *first = lowest;
    return count;
}

/* Returns whether a guard zone was written. `index` is set to the written element that is nearest
 * to the array. */
static gboolean find_in_guards(const Buffer *buffer, const void *before, const void *after,
                               gint64 *index)
{
    gsize words = GUARD_BYTES / 4;
    for (gsize at = buffer->bytes; at < padded_bytes(buffer); at++) {
        *index = (gint64)(at / buffer->element_bytes);
        if ((guint8)buffer->host[at] != (guint8)(buffer->poison >> at % 4 * 8))
            return TRUE;
    }
    for (gsize distance = 0; distance < words; distance++) {
        *index = (gint64)((padded_bytes(buffer) + 4 * distance) / buffer->element_bytes);
        if (((const guint32 *)after)[distance] != buffer->poison)
            return TRUE;
        *index = -1 - (gint64)(4 * distance / buffer->element_bytes);
        if (((const guint32 *)before)[words - 1 - distance] != buffer->poison)
            return TRUE;
    }
    return FALSE;
}

const char *gx_arrays_find_overrun(const GxArrays *arrays, gint64 *index)
{
    FOR_EACH_BUFFER (buffer, arrays) {
        if (find_in_guards(buffer, buffer->host - GUARD_BYTES, buffer->host + padded_bytes(buffer),
                           index))
            return buffer->name;
    }
    const Buffer *scratch = &arrays->scratch;
    return scratch->bytes > 0 && find_in_guards(scratch, arrays->scratch_guards[0],
                                                arrays->scratch_guards[1], index)
               ? scratch->name
               : NULL;
}

const char *gx_arrays_locate(const GxArrays *arrays, const void *address, gint64 *index,
                             gint64 *count)
{
    const char *name = NULL;
    gint64 nearest = NEAR_BYTES + 2 * GUARD_BYTES;
    FOR_EACH_BUFFER (buffer, arrays) {
        gint64 offset = (gint64)((guintptr)address - (guintptr)buffer->host),
               each = (gint64)buffer->element_bytes;
        gint64 distance = MAX(-offset, offset - (gint64)buffer->bytes);
        if (distance < nearest) {
            nearest = distance;
            name = buffer->name;
            *index = (offset - (offset < 0 ? each - 1 : 0)) / each;
            *count = (gint64)buffer->bytes / each;
        }
    }
    return name;
}
