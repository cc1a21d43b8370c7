/* Finds what user code has changed in the arrays, and undoes it. */
#include "worker/execute/arrays-private.h"

#include "engine/host/guarded-pages.h"
#include "worker/execute/input-filler.h"

/* An input is downloaded in parts of this size, which is a multiple of every element size. */
#define PART_BYTES ((gsize)8 << 20)
#define PARALLEL_BYTES ((gsize)64 << 10)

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
static gboolean restore_on_host(GxArrays *arrays, GxInputChange *change, GError **error)
{
    const Buffer *buffer = &arrays->buffers[change->array];
    char *original = gx_pages_allocate(buffer->bytes, error);
    if (!original)
        return FALSE;
    gx_input_fill(original, &arrays->point, change->array, arrays->job, arrays->seed);
    compare(gx_point_array_type(&arrays->point, change->array), original, buffer->host, 0,
            buffer->bytes, change);
    if (change->count > 0)
        memcpy(buffer->host, original, buffer->bytes);
    gx_pages_release(original, buffer->bytes);
    return TRUE;
}

gboolean gx_arrays_restore_inputs(GxArrays *arrays, const GxPoint *point, GxInputChange *change,
                                  GError **error)
{
    *change = (GxInputChange){0};
    for (guint i = 0; i < arrays->output; i++) {
        GxInputChange found = {.array = i};
        if (arrays->buffers[i].bytes > 0 &&
            !(works_on_host(point) ? restore_on_host(arrays, &found, error)
                                   : compare_on_device(arrays, &found, error)))
            return FALSE;
        if (change->count == 0)
            *change = found;
    }
    return TRUE;
}

void gx_arrays_find_changes(GxArrays *arrays)
{
    FOR_EACH_BUFFER (buffer, arrays)
        buffer->is_result =
            buffer->before && memcmp(buffer->before, buffer->host, buffer->bytes) != 0;
}

gboolean gx_arrays_has_changed(const GxArrays *arrays, guint array)
{
    return arrays->buffers[array].is_result;
}

static gboolean needs_reset(const Buffer *buffer)
{
    return buffer->before && buffer->is_result && !buffer->spec->is_unread &&
           !buffer->spec->is_variable;
}

gboolean gx_arrays_need_reset(const GxArrays *arrays)
{
    FOR_EACH_BUFFER (buffer, arrays) {
        if (needs_reset(buffer))
            return TRUE;
    }
    return FALSE;
}

/* Each core copies the part that it will work on, so the caches end up as a run would leave
 * them. */
static void copy_back(const Buffer *buffer, gboolean on_all_cores)
{
#pragma omp parallel for schedule(static) if (on_all_cores && buffer->bytes > PARALLEL_BYTES)
    for (gsize at = 0; at < buffer->bytes; at += PAGE_BYTES)
        memcpy(buffer->host + at, buffer->before + at, MIN(PAGE_BYTES, buffer->bytes - at));
}

gboolean gx_arrays_reset(GxArrays *arrays, const GxPoint *point, GError **error)
{
    GxBackend *backend = arrays->backend;
    FOR_EACH_BUFFER (buffer, arrays) {
        if (!needs_reset(buffer))
            continue;
        if (works_on_host(point))
            copy_back(buffer, !gx_point_runs_like(point, GX_SERIAL_VARIANT));
        else if (!backend->copy(backend, buffer->device, buffer->before, buffer->bytes,
                                GX_COPY_UPLOAD, error) ||
                 !backend->finish(backend, error))
            return FALSE;
    }
    return TRUE;
}
