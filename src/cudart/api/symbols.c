/* The calls on `__device__`, `__constant__` and `__managed__` variables. All the emulated GPUs
 * share one copy of each. */
#include "cudart/api/copies.h"
#include "cudart/base/findings.h"
#include "cudart/include/cuda_runtime_api.h"
#include "cudart/include/gx/launch.h"
#include "cudart/memory/allocations.h"
#include "cudart/memory/host-variables.h"

#include <glib/gi18n.h>

void gx_cuda_register_variable(const char *name, const volatile void *address, unsigned long bytes,
                               GxCudaVariableKind kind)
{
    static const GxAllocationKind kinds[] = {
        [GX_CUDA_DEVICE_VARIABLE] = GX_ALLOCATION_DEVICE_VARIABLE,
        [GX_CUDA_CONSTANT_VARIABLE] = GX_ALLOCATION_CONSTANT_VARIABLE,
        [GX_CUDA_MANAGED_VARIABLE] = GX_ALLOCATION_MANAGED_VARIABLE};
    if (bytes == 0 || gx_allocation_at((const void *)address))
        return;
    GxAllocation *variable = gx_allocation_new(&(GxAllocation){.start = (char *)address,
                                                               .bytes = bytes,
                                                               .kind = kinds[kind],
                                                               .name = g_intern_string(name)});
    if (variable && kind == GX_CUDA_MANAGED_VARIABLE)
        gx_managed_variables_add(variable);
}

/* Returns the variable. If there is none, it gives the call its error, and returns NULL. */
static GxAllocation *find_symbol(GxCall *call, const void *symbol)
{
    GxAllocation *variable = gx_host_copy_variable(symbol, TRUE);
    if (variable)
        return variable;
    variable = gx_allocation_at(symbol);
    if (variable && gx_allocation_is_variable(variable) && variable->start == symbol)
        return variable;
    gx_report_finding(GX_FINDING_INVALID_HANDLE, call->site,
                      _("%s() needs a __device__ or __constant__ variable, and is given something "
                        "else. Write the variable’s own name, without “&” or quotation marks. For "
                        "memory from cudaMalloc(), use cudaMemcpy()."),
                      call->name);
    gx_call_return_explained(call, cudaErrorInvalidSymbol);
    return NULL;
}

static cudaError_t copy_symbol(GxCall *call, GxCopyRequest copy, gboolean is_to_symbol,
                               gsize offset, cudaStream_t stream)
{
    GxRows *rows = is_to_symbol ? &copy.to : &copy.from;
    const GxAllocation *variable = find_symbol(call, rows->start);
    if (!variable)
        return call->error;
    enum cudaMemcpyKind usual = is_to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (copy.kind != usual && copy.kind < cudaMemcpyDeviceToDevice) {
        gx_report_finding(GX_FINDING_COPY_DIRECTION, call->site,
                          _("%s() cannot copy in the direction that its last argument gives. Leave "
                            "that argument out."),
                          call->name);
        return gx_call_return_explained(call, cudaErrorInvalidMemcpyDirection);
    }
    if (offset >= variable->bytes && copy.extent.width > 0) {
        gx_report_finding(GX_FINDING_COPY_SIZE, call->site,
                          _("The offset that %s() is given is beyond the end of “%s”. It is the "
                            "fourth argument, and a number of bytes."),
                          call->name, variable->name);
        return gx_call_return_explained(call, cudaErrorInvalidValue);
    }
    rows->start = variable->start + offset;
    copy.is_to_symbol = is_to_symbol;
    copy.is_from_symbol = !is_to_symbol;
    return gx_copy_submit(call, copy, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_symbol(&call, gx_copy_request((void *)symbol, from, bytes, kind, FALSE), TRUE,
                       offset, NULL);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    GX_GPU_CALL(call);
    return copy_symbol(&call, gx_copy_request(to, symbol, bytes, kind, FALSE), FALSE, offset, NULL);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_symbol(&call, gx_copy_request((void *)symbol, from, bytes, kind, TRUE), TRUE,
                       offset, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    GX_GPU_CALL(call);
    return copy_symbol(&call, gx_copy_request(to, symbol, bytes, kind, TRUE), FALSE, offset,
                       stream);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    GX_GPU_CALL(call);
    if (!pointer)
        return gx_call_return(&call, cudaErrorInvalidValue);
    GxAllocation *variable = find_symbol(&call, symbol);
    if (!variable)
        return call.error;
    *pointer = variable->start;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    GX_GPU_CALL(call);
    if (!bytes)
        return gx_call_return(&call, cudaErrorInvalidValue);
    const GxAllocation *variable = find_symbol(&call, symbol);
    if (!variable)
        return call.error;
    *bytes = variable->bytes;
    return cudaSuccess;
}
