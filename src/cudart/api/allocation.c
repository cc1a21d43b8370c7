/* The calls that allocate, free, register and describe memory. */
#include "cudart/api/allocation.h"

#include "cudart/base/findings.h"
#include "cudart/base/session.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/memory/descriptions.h"
#include "cudart/memory/host-memory.h"
#include "cudart/streams/work.h"

#include <glib/gi18n.h>

cudaError_t gx_allocate(GxCall *call, void **pointer, GxAllocation model)
{
    if (!pointer) {
        gx_report_finding(GX_FINDING_INVALID_ADDRESS, call->site,
                          _("%s() needs the address of your pointer, but is given a null pointer, "
                            "and allocates nothing. Write “&” before the pointer’s name."),
                          call->name);
        return gx_call_return_explained(call, cudaErrorInvalidValue);
    }
    *pointer = NULL;
    if (model.bytes == 0)
        return cudaSuccess;
    model.device = model.pool ? model.device : call->gpu->index;
    model.function = call->name;
    model.site = call->site;
    const GxAllocation *allocation = gx_allocation_new(&model);
    if (allocation) {
        *pointer = allocation->start;
        return cudaSuccess;
    }
    gx_note_failed_allocation(call->name, call->site);
    if (model.kind != GX_ALLOCATION_DEVICE)
        return gx_call_return(call, cudaErrorMemoryAllocation);
    double total = (double)gx_session.device->memory_bytes;
    gx_report_remark(call->site,
                     _("%s() failed with cudaErrorMemoryAllocation: it asks for %s, and the GPU "
                       "has %s free."),
                     call->name, gx_format_bytes((double)model.bytes).text,
                     gx_format_bytes(total - (double)gx_allocations_used_bytes(model.device)).text);
    return gx_call_return_explained(call, cudaErrorMemoryAllocation);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    GX_GPU_CALL(call);
    return gx_allocate(&call, pointer,
                       (GxAllocation){.kind = GX_ALLOCATION_DEVICE, .bytes = bytes});
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    GX_GPU_CALL(call);
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return gx_call_return(&call, cudaErrorInvalidValue);
    return gx_allocate(
        &call, pointer,
        (GxAllocation){.kind = GX_ALLOCATION_MANAGED, .bytes = bytes, .flags = flags});
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    GX_GPU_CALL(call);
    if (!pitch)
        return gx_call_return(&call, cudaErrorInvalidValue);
    gsize padded = width + -width % GX_ALLOCATION_ALIGNMENT, bytes = 0;
    if (padded < width || !g_size_checked_mul(&bytes, padded, height))
        return gx_call_return(&call, cudaErrorMemoryAllocation);
    *pitch = bytes > 0 ? padded : 0;
    return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    GX_GPU_CALL(call);
    gsize rows = 0;
    if (!pointer || !g_size_checked_mul(&rows, extent.height, extent.depth))
        return gx_call_return(&call, cudaErrorInvalidValue);
    pointer->xsize = extent.width;
    pointer->ysize = extent.height;
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    GX_GPU_CALL(call);
    if (flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return gx_call_return(&call, cudaErrorInvalidValue);
    return gx_allocate(
        &call, pointer,
        (GxAllocation){.kind = GX_ALLOCATION_PINNED, .bytes = bytes, .flags = flags});
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes)
{
    GX_GPU_CALL(call);
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

static gboolean can_free(const GxAllocation *allocation, const void *pointer, gboolean is_host)
{
    return allocation && allocation->region && !allocation->is_freed &&
           allocation->start == pointer && (allocation->kind == GX_ALLOCATION_PINNED) == is_host;
}

static void report_bad_free(const GxCall *call, GxAllocation *allocation, const char *pointer)
{
    GxText memory = allocation ? gx_describe_allocation(allocation, call->site) : (GxText){0};
    if (!allocation || allocation->kind == GX_ALLOCATION_REGISTERED)
        gx_report_finding(GX_FINDING_INVALID_FREE, call->site,
                          _("%s() is given a pointer that CUDA has not allocated. Memory from "
                            "malloc() is released with free(), and memory from “new” with "
                            "“delete”."),
                          call->name);
    else if (gx_allocation_is_variable(allocation))
        gx_report_finding(GX_FINDING_INVALID_FREE, call->site,
                          _("%s() is given the variable “%s”, which lasts as long as the program. "
                            "Remove this call."),
                          call->name, allocation->name);
    else if (allocation->start != pointer)
        gx_report_finding(GX_FINDING_INVALID_FREE, call->site,
                          _("%s() is given a pointer that is %s bytes from the start of an "
                            "allocation. %s Pass the pointer that the allocation returned."),
                          call->name, gx_format_count((double)(pointer - allocation->start)).text,
                          memory.text);
    else if (allocation->is_freed)
        gx_report_finding(GX_FINDING_DOUBLE_FREE, call->site,
                          _("%s() is given memory that has been freed already. %s Free each "
                            "allocation only once."),
                          call->name, memory.text);
    else
        gx_report_finding(GX_FINDING_INVALID_FREE, call->site,
                          _("%s() cannot free this kind of memory. %s Release it with %s()."),
                          call->name, memory.text,
                          allocation->kind == GX_ALLOCATION_PINNED ? "cudaFreeHost" : "cudaFree");
}

GxAllocation *gx_find_to_free(GxCall *call, void *pointer, gboolean is_host)
{
    GxAllocation *allocation = gx_allocation_near(pointer);
    if (can_free(allocation, pointer, is_host))
        return allocation;
    report_bad_free(call, allocation, pointer);
    gx_call_return_explained(call, cudaErrorInvalidValue);
    return NULL;
}

/* The host waits for the GPU first. After a kernel's fault the call fails, but the program has done
 * its part, so the memory does not count as left allocated. */
static cudaError_t release(GxCall *call, void *pointer, gboolean is_host)
{
    cudaError_t error = gx_call_return(call, call->gpu->sticky_error);
    if (!pointer || (error && !can_free(gx_allocation_near(pointer), pointer, is_host)))
        return error;
    GxAllocation *allocation = gx_find_to_free(call, pointer, is_host);
    if (!allocation)
        return call->error;
    if (!error && !call->in_kernel && !allocation->pool)
        error = gx_gpu_synchronize(call, gx_gpu(allocation->device));
    if (!allocation->is_in_graph && (!error || gx_gpu(allocation->device)->sticky_error))
        gx_allocation_free(allocation, call->site);
    return error;
}

cudaError_t cudaFree(void *pointer)
{
    GX_CALL(call);
    return release(&call, pointer, FALSE);
}

cudaError_t cudaFreeHost(void *pointer)
{
    GX_CALL(call);
    return release(&call, pointer, TRUE);
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags)
{
    GX_GPU_CALL(call);
    const GxAllocation *known = gx_allocation_near(pointer);
    if (!pointer || bytes == 0 || flags >= 2 * cudaHostRegisterReadOnly ||
        (known && known->kind != GX_ALLOCATION_REGISTERED))
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (gx_allocations_overlap(pointer, bytes))
        return gx_call_return(&call, cudaErrorHostMemoryAlreadyRegistered);
    gx_host_memory_note_registration();
    GxAllocation model = {
        .kind = GX_ALLOCATION_REGISTERED, .start = pointer, .bytes = bytes, .flags = flags};
    return gx_allocate(&call, &pointer, model);
}

cudaError_t cudaHostUnregister(void *pointer)
{
    GX_GPU_CALL(call);
    GxAllocation *allocation = gx_allocation_at(pointer);
    if (pointer && !allocation)
        return gx_call_return(&call, cudaErrorHostMemoryNotRegistered);
    if (!pointer || allocation->kind != GX_ALLOCATION_REGISTERED || allocation->start != pointer)
        return gx_call_return(&call, cudaErrorInvalidValue);
    gx_allocation_free(allocation, call.site);
    return gx_gpu_synchronize(&call, call.gpu);
}

static gboolean is_page_locked(const GxAllocation *allocation)
{
    return allocation && (allocation->kind == GX_ALLOCATION_PINNED ||
                          allocation->kind == GX_ALLOCATION_REGISTERED);
}

/* With unified addressing, all page-locked memory is mapped, at the host's own address. */
cudaError_t cudaHostGetDevicePointer(void **devicePointer, void *hostPointer, unsigned flags)
{
    GX_GPU_CALL(call);
    if (!devicePointer || flags != 0 || !is_page_locked(gx_allocation_at(hostPointer)))
        return gx_call_return(&call, cudaErrorInvalidValue);
    *devicePointer = hostPointer;
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *hostPointer)
{
    GX_GPU_CALL(call);
    const GxAllocation *allocation = gx_allocation_at(hostPointer);
    if (!flags || !is_page_locked(allocation))
        return gx_call_return(&call, cudaErrorInvalidValue);
    *flags = allocation->flags | cudaHostAllocMapped;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes)
{
    GX_GPU_CALL(call);
    gsize total = gx_session.device->memory_bytes;
    if (freeBytes)
        *freeBytes = total - gx_allocations_used_bytes(call.gpu->index);
    if (totalBytes)
        *totalBytes = total;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    GX_GPU_CALL(call);
    if (!attributes)
        return gx_call_return(&call, cudaErrorInvalidValue);
    const GxAllocation *allocation = gx_allocation_at(pointer);
    *attributes = (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered,
                                                 .device = cudaInvalidDeviceId,
                                                 .hostPointer = (void *)pointer};
    if (!allocation)
        return cudaSuccess;
    gboolean is_on_host_too = gx_allocation_is_host_accessible(allocation);
    attributes->type = is_page_locked(allocation) ? cudaMemoryTypeHost
                       : is_on_host_too           ? cudaMemoryTypeManaged
                                                  : cudaMemoryTypeDevice;
    attributes->device = allocation->device;
    attributes->devicePointer = (void *)pointer;
    attributes->hostPointer = is_on_host_too ? (void *)pointer : NULL;
    return cudaSuccess;
}
