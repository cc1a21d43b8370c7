#include "worker/execute/arrays-private.h"

#include "engine/host/guarded-pages.h"
#include "worker/execute/input-filler.h"

static gsize guarded_bytes(const Buffer *buffer)
{
    return padded_bytes(buffer) + 2 * GUARD_BYTES;
}

static GxMemory kind_for(const GxPoint *point)
{
    return point->processor == GX_PROCESSOR_GPU ? point->memory : GX_MEMORY_PAGEABLE;
}

/* Filling each array before the next is allocated keeps Linux's count of free memory true. */
static gboolean allocate_on_host(GxBackend *backend, Buffer *buffer, GError **error)
{
    char *memory =
        buffer->kind == GX_MEMORY_PAGEABLE
            ? gx_pages_allocate(guarded_bytes(buffer), error)
            : backend->allocate_host(backend, guarded_bytes(buffer), buffer->kind, error);
    if (!memory)
        return FALSE;
    buffer->host = memory + GUARD_BYTES;
    gx_pages_fill(memory, buffer->poison, guarded_bytes(buffer) / 4);
    return TRUE;
}

static void release_buffer(GxBackend *backend, const Buffer *buffer)
{
    if (buffer->before)
        gx_pages_release(buffer->before, buffer->bytes);
    if (buffer->device)
        backend->release(backend, buffer->device - GUARD_BYTES, guarded_bytes(buffer));
    if (buffer->host && buffer->kind == GX_MEMORY_PAGEABLE)
        gx_pages_release(buffer->host - GUARD_BYTES, guarded_bytes(buffer));
    else if (buffer->host)
        backend->release_host(backend, buffer->host - GUARD_BYTES, buffer->kind);
}

/* Whether the array holds values before a run, and not poison. */
static gboolean has_contents(const GxArrays *arrays, const Buffer *buffer)
{
    return buffer->bytes > 0 &&
           (!buffer->spec->is_output || arrays->point.operation->works_in_place);
}

static gboolean keep_contents(Buffer *buffer, GError **error)
{
    buffer->before = gx_pages_allocate(buffer->bytes, error);
    if (buffer->before)
        memcpy(buffer->before, buffer->host, buffer->bytes);
    return buffer->before != NULL;
}

GxArrays *gx_arrays_new(GxBackend *backend, const GxPoint *point, const GxJob *job, guint64 seed,
                        GError **error)
{
    GxArrays *arrays = g_new0(GxArrays, 1);
    arrays->backend = backend;
    arrays->point = *point;
    arrays->job = job;
    arrays->seed = seed;
    arrays->output = gx_operation_output(point->operation);
    arrays->scratch = (Buffer){.name = "scratch",
                               .element_bytes = gx_types[point->type].size,
                               .bytes = (gsize)gx_point_scratch_bytes(point),
                               .kind = GX_MEMORY_PAGEABLE,
                               .poison = gx_poison_word(point->type, GX_MAX_ARRAYS)};

    for (guint i = 0; i <= arrays->output; i++) {
        Buffer *buffer = &arrays->buffers[i];
        const GxArraySpec *spec = &point->operation->arrays[i];
        *buffer = (Buffer){.name = spec->name,
                           .element_bytes = gx_types[gx_point_array_type(point, i)].size,
                           .bytes = (gsize)gx_point_array_bytes(point, i),
                           .kind = kind_for(point),
                           .poison = gx_poison_word(gx_point_array_type(point, i), i),
                           .spec = spec,
                           .is_result = spec->is_output || spec->is_written};
        gboolean is_allocated = buffer->bytes == 0 || allocate_on_host(backend, buffer, error);
        if (is_allocated && has_contents(arrays, buffer))
            gx_input_fill(buffer->host, point, i, job, seed);
        if (!is_allocated || (buffer->host && spec->is_written && !keep_contents(buffer, error))) {
            gx_arrays_free(arrays);
            return NULL;
        }
    }
    return arrays;
}

void gx_arrays_refill(GxArrays *arrays)
{
    FOR_EACH_BUFFER (buffer, arrays) {
        if (has_contents(arrays, buffer))
            gx_input_fill(buffer->host, &arrays->point, buffer - arrays->buffers, arrays->job,
                          arrays->seed);
    }
}

void gx_arrays_free(GxArrays *arrays)
{
    for (guint i = 0; i <= arrays->output; i++)
        release_buffer(arrays->backend, &arrays->buffers[i]);
    release_buffer(arrays->backend, &arrays->scratch);
    g_free(arrays);
}

gboolean gx_arrays_suit(const GxArrays *arrays, const GxPoint *point)
{
    return !(gx_point_compare(&arrays->point, point) & GX_ASPECTS_OF_PROBLEM) &&
           kind_for(&arrays->point) == kind_for(point);
}

GxInvocation gx_arrays_on_host(const GxArrays *arrays, const GxPoint *point)
{
    GxInvocation call = {.point = point, .backend = arrays->backend};
    for (guint i = 0; i <= arrays->output; i++)
        call.arrays[i] = call.host_arrays[i] = arrays->buffers[i].host;
    return call;
}

/* Poisons the guard zones and the padding, and with `whole` the elements too. */
static void poison_host(const Buffer *buffer, gboolean whole)
{
    gx_pages_fill(buffer->host - GUARD_BYTES, buffer->poison,
                  (whole ? guarded_bytes(buffer) : GUARD_BYTES) / 4);
    gx_pages_fill(buffer->host + padded_bytes(buffer), buffer->poison, GUARD_BYTES / 4);
    for (gsize at = buffer->bytes; at < padded_bytes(buffer); at++)
        buffer->host[at] = (char)(buffer->poison >> at % 4 * 8);
}

/* Fills the device's copy with poison, or else uploads the host's with its guard zones. */
static gboolean prepare_on_device(GxBackend *backend, Buffer *buffer, gboolean poisoned,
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
    return poisoned ? backend->fill(backend, start, buffer->poison, bytes / 4, error)
                    : backend->copy(backend, start, buffer->host - GUARD_BYTES, bytes,
                                    GX_COPY_UPLOAD, error);
}

/* A GPU's scratch array is in device memory, whatever kind of memory the other arrays use. */
static gboolean prepare_scratch(GxArrays *arrays, const GxPoint *point, GxInvocation *call,
                                GError **error)
{
    Buffer *scratch = &arrays->scratch;
    if (scratch->bytes == 0)
        return TRUE;
    if (point->processor == GX_PROCESSOR_GPU) {
        gboolean prepared = prepare_on_device(arrays->backend, scratch, TRUE, error);
        call->scratch = scratch->device;
        return prepared;
    }
    if (scratch->host)
        poison_host(scratch, TRUE);
    else if (!allocate_on_host(arrays->backend, scratch, error))
        return FALSE;
    call->scratch = scratch->host;
    return TRUE;
}

gboolean gx_arrays_prepare(GxArrays *arrays, const GxPoint *point, GxInvocation *call,
                           GError **error)
{
    *call = gx_arrays_on_host(arrays, point);
    FOR_EACH_BUFFER (buffer, arrays) {
        gboolean is_output = !has_contents(arrays, buffer);
        poison_host(buffer, is_output && (works_on_host(point) || point->variant->downloads));
        if (works_on_host(point) || buffer->spec->is_variable)
            continue;
        if (!prepare_on_device(arrays->backend, buffer, is_output || point->variant->uploads,
                               error))
            return FALSE;
        call->arrays[buffer - arrays->buffers] = buffer->device;
    }
    return prepare_scratch(arrays, point, call, error) &&
           arrays->backend->finish(arrays->backend, error);
}

/* Copies a buffer's two guard zones from the device, or from the host, to `before` and `after`. */
static gboolean fetch_guards(GxBackend *backend, const Buffer *buffer, gboolean from_device,
                             void *before, void *after, GError **error)
{
    const char *start = from_device ? buffer->device : buffer->host;
    const char *guards[] = {start - GUARD_BYTES, start + padded_bytes(buffer)};
    void *to[] = {before, after};
    for (int side = 0; side < 2; side++) {
        if (!from_device)
            memcpy(to[side], guards[side], GUARD_BYTES);
        else if (!backend->copy(backend, to[side], guards[side], GUARD_BYTES, GX_COPY_DOWNLOAD,
                                error))
            return FALSE;
    }
    return TRUE;
}

gboolean gx_arrays_download(GxArrays *arrays, const GxPoint *point, GError **error)
{
    GxBackend *backend = arrays->backend;
    if (arrays->scratch.bytes > 0 &&
        !fetch_guards(backend, &arrays->scratch, point->processor == GX_PROCESSOR_GPU,
                      arrays->scratch_guards[0], arrays->scratch_guards[1], error))
        return FALSE;
    if (works_on_host(point))
        return TRUE;

    FOR_EACH_BUFFER (buffer, arrays) {
        buffer->is_result |= buffer->spec->is_written;
        gsize padding = padded_bytes(buffer) - buffer->bytes;
        if (buffer->device && (!fetch_guards(backend, buffer, TRUE, buffer->host - GUARD_BYTES,
                                             buffer->host + padded_bytes(buffer), error) ||
                               (padding > 0 && !backend->copy(backend, buffer->host + buffer->bytes,
                                                              buffer->device + buffer->bytes,
                                                              padding, GX_COPY_DOWNLOAD, error))))
            return FALSE;
    }
    return point->variant->downloads || gx_arrays_copy(arrays, GX_COPY_DOWNLOAD, error);
}

void gx_arrays_touch(GxArrays *arrays, gboolean only_output)
{
    FOR_EACH_BUFFER (buffer, arrays) {
        if (only_output && !buffer->is_result)
            continue;
        volatile char *bytes = buffer->host;
        for (gsize i = 0; i < buffer->bytes; i += PAGE_BYTES)
            bytes[i] = bytes[i];
    }
}

static gboolean is_copied(const GxArrays *arrays, const Buffer *buffer, GxCopy direction)
{
    return buffer->device &&
           (direction == GX_COPY_UPLOAD ? has_contents(arrays, buffer) && !buffer->spec->is_unread
                                        : buffer->is_result);
}

gboolean gx_arrays_need_copy(const GxArrays *arrays, GxCopy direction)
{
    FOR_EACH_BUFFER (buffer, arrays) {
        if (is_copied(arrays, buffer, direction))
            return TRUE;
    }
    return FALSE;
}

gboolean gx_arrays_copy(GxArrays *arrays, GxCopy direction, GError **error)
{
    GxBackend *backend = arrays->backend;
    gboolean is_up = direction == GX_COPY_UPLOAD;
    FOR_EACH_BUFFER (buffer, arrays) {
        if (is_copied(arrays, buffer, direction) &&
            !backend->copy(backend, is_up ? buffer->device : buffer->host,
                           is_up ? buffer->host : buffer->device, buffer->bytes, direction, error))
            return FALSE;
    }
    /* An upload from pageable memory returns once the data is staged, before it has arrived. */
    return !is_up || backend->finish(backend, error);
}
