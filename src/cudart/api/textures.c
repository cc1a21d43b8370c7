/* The runtime API's texture and surface objects. The prelude's textures.hpp reads them. */
#include "cudart/base/call.h"
#include "cudart/base/findings.h"
#include "cudart/memory/cuda-array.h"
#include "cudart/memory/device-access.h"

#include <glib/gi18n.h>

/* The texturePitchAlignment of every card. */
#define PITCH_ALIGNMENT 32

typedef struct {
    GxTextureObject texels; /* first, since a handle is the address of both */
    struct cudaResourceDesc resource;
    struct cudaTextureDesc description;
} Texture;

/* The runtime's lock guards this set. */
static GHashTable *textures;

static Texture *find_texture(cudaTextureObject_t handle)
{
    return textures ? g_hash_table_lookup(textures, GSIZE_TO_POINTER(handle)) : NULL;
}

static cudaTextureObject_t add_texture(const Texture *model)
{
    if (!textures)
        textures = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    Texture *texture = g_memdup2(model, sizeof *model);
    g_hash_table_add(textures, texture);
    return GPOINTER_TO_SIZE(texture);
}

static cudaError_t use_array(GxTextureObject *texels, cudaArray_const_t array)
{
    if (!gx_cuda_array_exists(array))
        return cudaErrorInvalidResourceHandle;
    *texels = array->texels;
    texels->is_normalized = (array->flags & cudaArrayCubemap) != 0;
    return cudaSuccess;
}

/* The format is set already. A range that is not all device memory gets a finding, but as on a GPU
 * nothing fails until a kernel reads it. */
static cudaError_t use_memory(const GxCall *call, GxTextureObject *texels, void *memory,
                              gsize width, gsize height, gsize pitch)
{
    gsize row_bytes = width * gx_texel_bytes(texels);
    if (!memory || GPOINTER_TO_SIZE(memory) % gx_texel_bytes(texels) != 0 || width == 0 ||
        height == 0 || MAX(width, height) > G_MAXINT || pitch < row_bytes)
        return cudaErrorInvalidValue;
    texels->memory = memory;
    texels->pitch = pitch;
    texels->size[0] = (int)width;
    texels->size[1] = (int)height;
    texels->size[2] = 1;
    gx_device_range_check(memory, (height - 1) * pitch + row_bytes, call->gpu->index, call->site,
                          call->name, "devPtr");
    return cudaSuccess;
}

static cudaError_t use_resource(const GxCall *call, GxTextureObject *texels,
                                const struct cudaResourceDesc *resource)
{
    if (resource->resType == cudaResourceTypeArray)
        return use_array(texels, resource->res.array.array);
    if (resource->resType == cudaResourceTypeLinear) {
        gsize bytes = resource->res.linear.sizeInBytes;
        return gx_texels_set_format(texels, &resource->res.linear.desc)
                   ? use_memory(call, texels, resource->res.linear.devPtr,
                                bytes / gx_texel_bytes(texels), 1, bytes)
                   : cudaErrorInvalidChannelDescriptor;
    }
    if (resource->resType != cudaResourceTypePitch2D)
        return cudaErrorInvalidValue;
    gsize pitch = resource->res.pitch2D.pitchInBytes;
    if (pitch % PITCH_ALIGNMENT != 0) {
        gx_report_remark(call->site,
                         _("A texture’s pitch must be a multiple of %d bytes, and this one is %zu. "
                           "Allocate the memory with cudaMallocPitch(), and use the pitch that it "
                           "gives."),
                         PITCH_ALIGNMENT, pitch);
        return cudaErrorInvalidValue;
    }
    return gx_texels_set_format(texels, &resource->res.pitch2D.desc)
               ? use_memory(call, texels, resource->res.pitch2D.devPtr, resource->res.pitch2D.width,
                            resource->res.pitch2D.height, pitch)
               : cudaErrorInvalidChannelDescriptor;
}

/* Linear memory is read by index, so only the read mode applies to it. */
static cudaError_t use_description(Texture *texture)
{
    const struct cudaTextureDesc *description = &texture->description;
    GxTextureObject *texels = &texture->texels;
    gboolean has_integers = texels->kind != GX_CHANNEL_FLOAT;
    texels->scales_integers = has_integers && description->readMode == cudaReadModeNormalizedFloat;
    if (texels->scales_integers && texels->channel_bytes == 4)
        return cudaErrorInvalidNormSetting;
    if (texture->resource.resType == cudaResourceTypeLinear)
        return cudaSuccess;

    texels->is_filtered = description->filterMode == cudaFilterModeLinear;
    if (texels->is_filtered && has_integers && !texels->scales_integers)
        return cudaErrorInvalidFilterSetting;
    texels->is_normalized |= description->normalizedCoords != 0;
    for (gsize axis = 0; axis < G_N_ELEMENTS(texels->address_modes); axis++)
        texels->address_modes[axis] = (GxAddressMode)description->addressMode[axis];
    memcpy(texels->border, description->borderColor, sizeof texels->border);
    return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *description,
                                    const struct cudaResourceViewDesc *view)
{
    GX_GPU_CALL(call);
    if (!object || !resource || !description)
        return gx_call_return(&call, cudaErrorInvalidValue);
    if (view || description->sRGB || description->seamlessCubemap) {
        gx_report_remark(call.site,
                         _("The emulator has no resource views, sRGB textures or seamless "
                           "cubemaps. This program needs a GPU."));
        return gx_call_return_explained(&call, cudaErrorNotSupported);
    }
    Texture texture = {.resource = *resource, .description = *description};
    cudaError_t error = use_resource(&call, &texture.texels, resource);
    if (!error)
        error = use_description(&texture);
    if (!error)
        *object = add_texture(&texture);
    return gx_call_return(&call, error);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object)
{
    GX_GPU_CALL(call);
    Texture *texture = find_texture(object);
    if (texture)
        g_hash_table_remove(textures, texture);
    return gx_call_return(&call, texture || !object ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t object)
{
    GX_GPU_CALL(call);
    const Texture *texture = find_texture(object);
    if (!texture || !resource)
        return gx_call_return(&call, cudaErrorInvalidValue);
    *resource = texture->resource;
    return cudaSuccess;
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *description,
                                            cudaTextureObject_t object)
{
    GX_GPU_CALL(call);
    const Texture *texture = find_texture(object);
    if (!texture || !description)
        return gx_call_return(&call, cudaErrorInvalidValue);
    *description = texture->description;
    return cudaSuccess;
}

/* A surface object is a texture object whose way of reading is never used. */
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
                                    const struct cudaResourceDesc *resource)
{
    GX_GPU_CALL(call);
    if (resource && resource->resType != cudaResourceTypeArray)
        return gx_call_return(&call, cudaErrorInvalidValue);
    return gx_call_return_explained(
        &call, cudaCreateTextureObject(object, resource, &(struct cudaTextureDesc){0}, NULL));
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object)
{
    GX_GPU_CALL(call);
    return gx_call_return_explained(&call, cudaDestroyTextureObject(object));
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t object)
{
    GX_GPU_CALL(call);
    return gx_call_return_explained(&call, cudaGetTextureObjectResourceDesc(resource, object));
}
