/* The texture and surface references of older programs. Binding one makes an object for its memory.
 * gx/textures.hpp adds the reference's own settings at each fetch. */
#include "cudart/base/call.h"
#include "cudart/base/findings.h"
#include "cudart/include/cuda_texture_types.h"
#include "cudart/memory/allocations.h"

#include <glib/gi18n.h>

/* A reference is `const` in these functions, but not in the program. */
static cudaError_t bind_object(GxCall *call, const cudaTextureObject_t *bound,
                               const struct cudaResourceDesc *resource)
{
    cudaTextureObject_t *object = (cudaTextureObject_t *)bound;
    cudaError_t error = cudaDestroyTextureObject(*object);
    *object = 0;
    if (!error && resource)
        error = cudaCreateTextureObject(object, resource, &(struct cudaTextureDesc){0}, NULL);
    return gx_call_return_explained(call, error);
}

/* Any address will do here, so the offset that a kernel must add is always 0. */
static cudaError_t bind_texture(GxCall *call, size_t *offset,
                                const struct textureReference *reference,
                                const struct cudaResourceDesc *resource)
{
    static gboolean is_remarked;
    if (!reference)
        return gx_call_return(call, cudaErrorInvalidTexture);
    if (!is_remarked)
        gx_report_remark(call->site,
                         _("CUDA 12 dropped texture references, so newer versions of nvcc cannot "
                           "build this program. Make a texture object with "
                           "cudaCreateTextureObject(), and pass it to the kernel."));
    is_remarked = TRUE;
    if (offset)
        *offset = 0;
    return bind_object(call, &reference->gx_bound, resource);
}

cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *reference,
                            const void *memory, const struct cudaChannelFormatDesc *format,
                            size_t bytes)
{
    GX_GPU_CALL(call);
    if (!format)
        return gx_call_return(&call, cudaErrorInvalidChannelDescriptor);
    /* The default size stands for the rest of the allocation. */
    const GxAllocation *allocation = gx_allocation_at(memory);
    if (allocation && bytes == G_MAXUINT)
        bytes = allocation->start + allocation->bytes - (const char *)memory;
    struct cudaResourceDesc resource = {
        .resType = cudaResourceTypeLinear,
        .res.linear = {.devPtr = (void *)memory, .desc = *format, .sizeInBytes = bytes}};
    return bind_texture(&call, offset, reference, &resource);
}

cudaError_t cudaBindTexture2D(size_t *offset, const struct textureReference *reference,
                              const void *memory, const struct cudaChannelFormatDesc *format,
                              size_t width, size_t height, size_t pitch)
{
    GX_GPU_CALL(call);
    if (!format)
        return gx_call_return(&call, cudaErrorInvalidChannelDescriptor);
    struct cudaResourceDesc resource = {.resType = cudaResourceTypePitch2D,
                                        .res.pitch2D = {.devPtr = (void *)memory,
                                                        .desc = *format,
                                                        .width = width,
                                                        .height = height,
                                                        .pitchInBytes = pitch}};
    return bind_texture(&call, offset, reference, &resource);
}

static struct cudaResourceDesc describe_array(cudaArray_const_t array)
{
    return (struct cudaResourceDesc){.resType = cudaResourceTypeArray,
                                     .res.array.array = (cudaArray_t)array};
}

/* An array knows its own format. */
cudaError_t cudaBindTextureToArray(const struct textureReference *reference,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format)
{
    GX_GPU_CALL(call);
    struct cudaResourceDesc resource = describe_array(array);
    return bind_texture(&call, NULL, reference, &resource);
}

cudaError_t cudaUnbindTexture(const struct textureReference *reference)
{
    GX_GPU_CALL(call);
    return bind_texture(&call, NULL, reference, NULL);
}

cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *reference,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format)
{
    GX_GPU_CALL(call);
    if (!reference)
        return gx_call_return(&call, cudaErrorInvalidSurface);
    gx_report_remark(call.site,
                     _("CUDA 12 dropped surface references, so newer versions of nvcc cannot build "
                       "this program. Make a surface object with cudaCreateSurfaceObject(), and "
                       "pass it to the kernel."));
    struct cudaResourceDesc resource = describe_array(array);
    return bind_object(&call, &reference->gx_bound, &resource);
}
