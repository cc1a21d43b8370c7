/* Finds the input elements that user code has changed. */
#include "worker/execute/arrays-private.h"

#include "engine/host/guarded-pages.h"
#include "worker/execute/input-filler.h"

/* An input is downloaded in parts of this size, which is a multiple of every element size. */
#define PART_BYTES ((gsize)8 << 20)

/* Compares `bytes` of an input, which start `offset` bytes into it. Bits are compared, so a NaN
 * equals itself. */
static void compare(GxType type, const char *before, const char *after, gsize offset, gsize bytes,
                    GxInputChange *change)
{
    gsize size = gx_types[type].size;
    if (memcmp(before, after, bytes) == 0)
        return;
    for (gsize at = 0; at < bytes; at += size) {
        if (memcmp(before + at, after + at, size) == 0 || change->count++ > 0)
            continue;
        gboolean is_imaginary =
            gx_type_is_complex(type) && memcmp(before + at, after + at, size / 2) == 0;
        gsize part = at + (is_imaginary ? size / 2 : 0);
        change->index = (offset + at) / size;
        change->before = gx_type_load(type, before + part, 0);
        change->after = gx_type_load(type, after + part, 0);
    }
}

static gboolean compare_on_device(const GxArrays *arrays, GxInputChange *change, GError **error)
{
    GxBackend *backend = arrays->backend;
    const Buffer *buffer = &arrays->buffers[change->array];
    GxType type = gx_point_array_type(&arrays->point, change->array);
    g_autofree char *part = g_malloc(MIN(buffer->bytes, PART_BYTES));
    for (gsize at = 0; at < buffer->bytes; at += PART_BYTES) {
        gsize bytes = MIN(buffer->bytes - at, PART_BYTES);
        if (!backend->copy(backend, part, buffer->device + at, bytes, GX_COPY_DOWNLOAD, error))
            return FALSE;
        compare(type, buffer->host + at, part, at, bytes, change);
    }
    return TRUE;
}

/* The code ran on the only copy, so the input is generated a second time to compare with. */
static gboolean restore_on_host(GxArrays *arrays, const GxJob *job, guint64 seed,
                                GxInputChange *change, GError **error)
{
    const Buffer *buffer = &arrays->buffers[change->array];
    char *original = gx_pages_allocate(buffer->bytes, error);
    if (!original)
        return FALSE;
    gx_input_fill(original, &arrays->point, change->array, job, seed);
    compare(gx_point_array_type(&arrays->point, change->array), original, buffer->host, 0,
            buffer->bytes, change);
    if (change->count > 0)
        memcpy(buffer->host, original, buffer->bytes);
    gx_pages_release(original, buffer->bytes);
    return TRUE;
}

gboolean gx_arrays_restore_inputs(GxArrays *arrays, const GxPoint *point, const GxJob *job,
                                  guint64 seed, GxInputChange *change, GError **error)
{
    *change = (GxInputChange){0};
    for (guint i = 0; i < arrays->output; i++) {
        GxInputChange found = {.array = i};
        if (arrays->buffers[i].bytes > 0 &&
            !(works_on_host(point) ? restore_on_host(arrays, job, seed, &found, error)
                                   : compare_on_device(arrays, &found, error)))
            return FALSE;
        if (change->count == 0)
            *change = found;
    }
    return TRUE;
}
