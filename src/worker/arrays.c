#include "worker/arrays.h"

#include "backend/pages.h"
#include "worker/inputs.h"

/* A NaN both as a float and, twice over, as a double. */
#define POISON 0xfffadeadU
#define GUARD_BYTES ((gsize)4096)

typedef struct {
    gsize bytes;
    char *host, *device; /* the first element, past the guard */
} Buffer;

struct GxArrays {
    GxBackend *backend;
    GxPoint point;
    gboolean pinned;
    guint count, output;
    Buffer buffers[GX_MAX_ARRAYS];
};

static gsize guarded_bytes(const Buffer *buffer)
{
    return buffer->bytes + 2 * GUARD_BYTES;
}

static gboolean wants_pinned(const GxPoint *point)
{
    return point->processor == GX_PROCESSOR_GPU && point->memory == GX_MEMORY_PINNED;
}

GxArrays *gx_arrays_new(GxBackend *backend, const GxPoint *point, const GxJob *job, guint64 seed,
                        GError **error)
{
    GxArrays *arrays = g_new0(GxArrays, 1);
    *arrays = (GxArrays){backend, *point, wants_pinned(point),
                         .output = gx_operation_output(point->operation)};

    for (guint i = 0; i <= arrays->output; i++) {
        Buffer *buffer = &arrays->buffers[i];
        buffer->bytes = (gsize)gx_point_array_bytes(point, i);
        char *memory = arrays->pinned
                           ? backend->allocate_pinned(backend, guarded_bytes(buffer), error)
                           : gx_pages_allocate(guarded_bytes(buffer), error);
        if (!memory) {
            gx_arrays_free(arrays);
            return NULL;
        }
        buffer->host = memory + GUARD_BYTES;
        arrays->count++;
        /* Touching each array before the next is allocated keeps the count of free memory true. */
        if (i == arrays->output)
            gx_pages_fill(buffer->host, POISON, buffer->bytes / 4);
        else
            gx_input_fill(buffer->host, point, i, job, seed);
    }
    return arrays;
}

void gx_arrays_free(GxArrays *arrays)
{
    GxBackend *backend = arrays->backend;
    for (const Buffer *buffer = arrays->buffers; buffer < arrays->buffers + arrays->count;
         buffer++) {
        if (buffer->device)
            backend->release(backend, buffer->device - GUARD_BYTES, guarded_bytes(buffer));
        if (arrays->pinned)
            backend->release_pinned(backend, buffer->host - GUARD_BYTES, guarded_bytes(buffer));
        else
            gx_pages_release(buffer->host - GUARD_BYTES, guarded_bytes(buffer));
    }
    g_free(arrays);
}

gboolean gx_arrays_serve(const GxArrays *arrays, const GxPoint *point)
{
    return !(gx_point_compare(&arrays->point, point) & GX_ASPECTS_OF_PROBLEM) &&
           arrays->pinned == wants_pinned(point);
}

GxCall gx_arrays_on_host(const GxArrays *arrays, const GxPoint *point)
{
    GxCall call = {.point = point};
    for (guint i = 0; i < arrays->count; i++)
        call.arrays[i] = arrays->buffers[i].host;
    return call;
}

static gboolean prepare_on_device(GxBackend *backend, Buffer *buffer, gboolean is_output,
                                  GError **error)
{
    gsize bytes = guarded_bytes(buffer);
    if (!buffer->device) {
        char *memory = backend->allocate(backend, bytes, error);
        if (!memory)
            return FALSE;
        buffer->device = memory + GUARD_BYTES;
    }
    char *start = buffer->device - GUARD_BYTES;
    return is_output ? backend->fill(backend, start, POISON, bytes / 4, error)
                     : backend->copy(backend, start, buffer->host - GUARD_BYTES, bytes,
                                     GX_COPY_UPLOAD, error);
}

gboolean gx_arrays_prepare(GxArrays *arrays, const GxPoint *point, GxCall *call, GError **error)
{
    *call = gx_arrays_on_host(arrays, point);
    for (guint i = 0; i < arrays->count; i++) {
        Buffer *buffer = &arrays->buffers[i];
        gx_pages_fill(buffer->host - GUARD_BYTES, POISON, GUARD_BYTES / 4);
        gx_pages_fill(buffer->host + buffer->bytes, POISON, GUARD_BYTES / 4);
        if (point->processor != GX_PROCESSOR_CPU) {
            if (!prepare_on_device(arrays->backend, buffer, i == arrays->output, error))
                return FALSE;
            call->arrays[i] = buffer->device;
        } else if (i == arrays->output) {
            gx_pages_fill(buffer->host, POISON, buffer->bytes / 4);
        }
    }
    return arrays->backend->finish(arrays->backend, error);
}

static gboolean download(GxBackend *backend, const Buffer *buffer, gssize offset, gsize bytes,
                         GError **error)
{
    return backend->copy(backend, buffer->host + offset, buffer->device + offset, bytes,
                         GX_COPY_DOWNLOAD, error);
}

gboolean gx_arrays_collect(GxArrays *arrays, const GxPoint *point, GError **error)
{
    if (point->processor == GX_PROCESSOR_CPU)
        return TRUE;
    for (const Buffer *buffer = arrays->buffers; buffer < arrays->buffers + arrays->count; buffer++)
        if (!download(arrays->backend, buffer, -(gssize)GUARD_BYTES, GUARD_BYTES, error) ||
            !download(arrays->backend, buffer, (gssize)buffer->bytes, GUARD_BYTES, error))
            return FALSE;
    return gx_arrays_copy(arrays, GX_COPY_DOWNLOAD, error);
}

gboolean gx_arrays_copy(GxArrays *arrays, GxCopy direction, GError **error)
{
    GxBackend *backend = arrays->backend;
    const Buffer *output = &arrays->buffers[arrays->output];
    if (direction == GX_COPY_DOWNLOAD)
        return download(backend, output, 0, output->bytes, error);

    for (const Buffer *input = arrays->buffers; input < output; input++)
        if (!backend->copy(backend, input->device, input->host, input->bytes, direction, error))
            return FALSE;
    /* An upload from pageable memory returns once the data is staged, before it has arrived. */
    return backend->finish(backend, error);
}

static gboolean is_poison(const char *element, gsize size)
{
    const guint32 *words = (const guint32 *)element;
    return words[0] == POISON && words[size / 4 - 1] == POISON;
}

guint64 gx_arrays_count_unwritten(const GxArrays *arrays, guint64 *first)
{
    const Buffer *output = &arrays->buffers[arrays->output];
    gsize size = gx_types[arrays->point.type].size;
    guint64 count = 0, lowest = G_MAXUINT64, elements = output->bytes / size;
#pragma omp parallel for reduction(+ : count) reduction(min : lowest) if (elements > 1 << 16)
    for (guint64 i = 0; i < elements; i++) {
        if (is_poison(output->host + i * size, size)) {
            count++;
            lowest = MIN(lowest, i);
        }
    }
    *first = lowest;
    return count;
}

int gx_arrays_find_overrun(const GxArrays *arrays, gint64 *index)
{
    gint64 size = (gint64)gx_types[arrays->point.type].size;
    for (guint i = 0; i < arrays->count; i++) {
        const Buffer *buffer = &arrays->buffers[i];
        for (gint64 distance = 0; distance < (gint64)GUARD_BYTES / size; distance++) {
            gint64 sides[] = {(gint64)buffer->bytes / size + distance, -1 - distance};
            for (int side = 0; side < 2; side++) {
                *index = sides[side];
                if (!is_poison(buffer->host + *index * size, size))
                    return (int)i;
            }
        }
    }
    return -1;
}
