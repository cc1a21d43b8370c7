#include "cudart/api/copies.h"

#include "cudart/base/session.h"
#include "cudart/clock/call-log.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/memory/cuda-array.h"
#include "cudart/memory/device-access.h"
#include "cudart/memory/migration.h"
#include "cudart/memory/pending-access.h"
#include "cudart/memory/range-checks.h"
#include "cudart/memory/stream-races.h"
#include "cudart/streams/work.h"

typedef struct {
    GxCopyRequest request;
    GxMemoryRange to, from;
    GxLoggedWork logged;
} Copy;

static gboolean is_on_host(const GxAllocation *allocation)
{
    return !allocation || allocation->kind == GX_ALLOCATION_PINNED ||
           allocation->kind == GX_ALLOCATION_REGISTERED;
}

static GxLoggedWork describe(const GxCopyRequest *copy, const GxAllocation *to,
                             const GxAllocation *from)
{
    const GxBulkExtent *extent = &copy->extent;
    GxLoggedWorkKind kind = is_on_host(to)
                                ? (is_on_host(from) ? GX_WORK_HOST_COPY : GX_WORK_DOWNLOAD)
                            : is_on_host(from)           ? GX_WORK_UPLOAD
                            : to->device != from->device ? GX_WORK_PEER_COPY
                                                         : GX_WORK_DEVICE_COPY;
    return (GxLoggedWork){.kind = kind,
                          .flags = (to && from ? 0 : GX_WORK_IS_PAGEABLE) |
                                   (copy->is_async ? 0 : GX_WORK_IS_SYNCHRONOUS),
                          .bytes = (double)(extent->width * extent->height * extent->depth)};
}

/* Follows "API synchronization behavior" in the runtime's reference. An asynchronous upload from
 * pageable memory has read its source when it returns, but has not waited for earlier work. */
static gboolean makes_host_wait(const Copy *copy, const GxAllocation *to, const GxAllocation *from)
{
    if (copy->request.is_async)
        return !to || copy->logged.kind == GX_WORK_HOST_COPY;
    return !to || !from || gx_allocation_is_host_accessible(to) ||
           gx_allocation_is_host_accessible(from);
}

static void watch(const GxWorkRun *run, const Copy *copy, const GxMemoryRange *range)
{
    /* Rows with padding between them are not watched. */
    if ((double)range->bytes != copy->logged.bytes)
        return;
    if (copy->request.is_async)
        gx_pending_add_copy(run->id, run->site, range->start, range->bytes, range->is_destination);
    /* cudaMemcpyPeer() comes after the work of all streams. */
    if (copy->request.is_async || copy->logged.kind == GX_WORK_UPLOAD ||
        copy->logged.kind == GX_WORK_DOWNLOAD)
        gx_stream_races_check_copy(run, range->start, range->bytes);
}

/* Sends a "result-copied" message. A launch's reads of unwritten memory are findings only then. */
static void announce_result(GxAllocation *allocation)
{
    g_autoptr(GxMessage) message = gx_message_new("result-copied");
    json_object_set_int_member(message->body, "launch", allocation->only_writer);
    gx_session_send(message);
    allocation->only_writer = 0;
}

static cudaError_t run_copy(const GxWorkRun *run, void *data)
{
    const Copy *copy = data;
    if (run->in_graph && (!gx_range_check_still_allocated(&copy->to, run->site, run->name) ||
                          !gx_range_check_still_allocated(&copy->from, run->site, run->name)))
        return cudaErrorIllegalAddress;
    GxAllocation *to = gx_allocation_at(copy->to.start), *from = gx_allocation_at(copy->from.start);
    gx_call_log_work(run->stream->logged, &copy->logged);
    gx_cuda_begin_device_access();
    if (from)
        gx_device_access_open_allocation(from);
    if (to)
        gx_device_access_open_allocation(to);
    gx_bulk_copy(&copy->request.to, &copy->request.from, &copy->request.extent, run->site);
    if (to) {
        gx_allocation_mark_written(to, copy->to.start, copy->to.bytes);
        gx_migration_note_device_write(to);
    }
    if (from && from->only_writer && copy->logged.kind == GX_WORK_DOWNLOAD)
        announce_result(from);
    watch(run, copy, &copy->from);
    watch(run, copy, &copy->to);
    gx_cuda_end_device_access();
    gx_call_log_work_done();
    return cudaSuccess;
}

static gboolean rows_fit(const GxRows *rows, const GxBulkExtent *extent)
{
    return extent->width <= rows->pitch || (extent->height == 1 && extent->depth == 1);
}

cudaError_t gx_copy_submit(GxCall *call, GxCopyRequest request, cudaStream_t stream)
{
    GxBulkExtent *extent = &request.extent;
    if ((unsigned)request.kind > cudaMemcpyDefault)
        return gx_call_return(call, cudaErrorInvalidMemcpyDirection);
    if (extent->width == 0 || extent->height == 0 || extent->depth == 0)
        return cudaSuccess;
    if (!rows_fit(&request.to, extent) || !rows_fit(&request.from, extent))
        return gx_call_return(call, cudaErrorInvalidPitchValue);

    Copy copy = {.to = {.start = request.to.start,
                        .bytes = gx_rows_span(&request.to, extent),
                        .is_destination = TRUE,
                        .is_symbol = request.is_to_symbol,
                        .object_bytes = request.to_object_bytes},
                 .from = {.start = request.from.start,
                          .bytes = gx_rows_span(&request.from, extent),
                          .is_symbol = request.is_from_symbol,
                          .object_bytes = request.from_object_bytes}};
    if (!call->in_kernel && !gx_ranges_check_copy(call, &copy.to, &copy.from, request.kind))
        return gx_call_return_explained(call, cudaErrorInvalidValue);
    if (extent->height == 1 && extent->depth == 1)
        extent->width = copy.to.bytes;

    const GxAllocation *to = gx_allocation_at(copy.to.start);
    const GxAllocation *from = gx_allocation_at(copy.from.start);
    copy.request = request;
    copy.logged = describe(&request, to, from);
    gboolean waits =
        !call->in_kernel && makes_host_wait(&copy, to, from) && !gx_stream_is_capturing(stream);
    GxWork work = {
        .kind = cudaGraphNodeTypeMemcpy, .run = run_copy, .data = &copy, .size = sizeof copy};
    cudaError_t error = gx_stream_submit(call, stream, &work);
    return error || !waits ? error : gx_stream_synchronize(call, stream);
}

GxCopyRequest gx_copy_request(void *to, const void *from, gsize bytes, enum cudaMemcpyKind kind,
                              gboolean is_async)
{
    return (GxCopyRequest){.to.start = to,
                           .from.start = (char *)from,
                           .extent = {.width = bytes, .height = 1, .depth = 1},
                           .kind = kind,
                           .is_async = is_async};
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return gx_copy_submit(&call, gx_copy_request(to, from, bytes, kind, FALSE), NULL);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return gx_copy_submit(&call, gx_copy_request(to, from, bytes, kind, TRUE), stream);
}

cudaError_t gx_cuda_copy_objects(void *to, size_t toBytes, const void *from, size_t fromBytes,
                                 size_t bytes, enum cudaMemcpyKind kind, int isAsync,
                                 cudaStream_t stream)
{
    GX_CALL_FROM(call, isAsync ? "cudaMemcpyAsync" : "cudaMemcpy", __builtin_return_address(0));
    if (call.gpu->sticky_error)
        return gx_call_return(&call, call.gpu->sticky_error);
    GxCopyRequest request = gx_copy_request(to, from, bytes, kind, isAsync);
    request.to_object_bytes = toBytes == G_MAXSIZE ? 0 : toBytes;
    request.from_object_bytes = fromBytes == G_MAXSIZE ? 0 : fromBytes;
    return gx_copy_submit(&call, request, stream);
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes)
{
    GX_GPU_CALL(call);
    if (!gx_gpu(toDevice) || !gx_gpu(fromDevice))
        return gx_call_return(&call, cudaErrorInvalidDevice);
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t bytes, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    if (!gx_gpu(toDevice) || !gx_gpu(fromDevice))
        return gx_call_return(&call, cudaErrorInvalidDevice);
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

static cudaError_t copy_2d(GxCall *call, GxCopyRequest copy, gsize to_pitch, gsize from_pitch,
                           gsize height, cudaStream_t stream)
{
    copy.to.pitch = to_pitch;
    copy.from.pitch = from_pitch;
    copy.extent.height = height;
    return gx_copy_submit(call, copy, stream);
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_2d(&call, gx_copy_request(to, from, width, kind, FALSE), toPitch, fromPitch, height,
                   NULL);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_2d(&call, gx_copy_request(to, from, width, kind, TRUE), toPitch, fromPitch, height,
                   stream);
}

static GxRows rows_at(struct cudaPitchedPtr pointer, struct cudaPos position)
{
    gsize slice = pointer.pitch * pointer.ysize;
    gsize offset = position.z * slice + position.y * pointer.pitch + position.x;
    return (GxRows){.start = pointer.ptr ? (char *)pointer.ptr + offset : NULL,
                    .pitch = pointer.pitch,
                    .slice_pitch = slice};
}

static cudaError_t copy_3d(GxCall *call, const struct cudaMemcpy3DParms *given, gboolean is_async,
                           cudaStream_t stream)
{
    if (!given)
        return gx_call_return(call, cudaErrorInvalidValue);
    struct cudaMemcpy3DParms copy = *given;
    if (!gx_cuda_array_resolve_copy(&copy))
        return gx_call_return(call, cudaErrorInvalidValue);
    GxCopyRequest request = {.to = rows_at(copy.dstPtr, copy.dstPos),
                             .from = rows_at(copy.srcPtr, copy.srcPos),
                             .extent = {.width = copy.extent.width,
                                        .height = copy.extent.height,
                                        .depth = copy.extent.depth},
                             .kind = copy.kind,
                             .is_async = is_async};
    if (copy.extent.depth > 1 && copy.extent.height > MIN(copy.dstPtr.ysize, copy.srcPtr.ysize))
        return gx_call_return(call, cudaErrorInvalidValue);
    return gx_copy_submit(call, request, stream);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    GX_GPU_CALL(call);
    return copy_3d(&call, copy, FALSE, NULL);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_3d(&call, copy, TRUE, stream);
}
