#include "cudart/memory/cuda-array.h"

/* The runtime's lock guards this set. */
static GHashTable *arrays;

gboolean gx_texels_set_format(GxTextureObject *texels, const struct cudaChannelFormatDesc *format)
{
    if (!format || (unsigned)format->f > cudaChannelFormatKindFloat)
        return FALSE;
    int bits = format->x;
    texels->channels = format->z ? 4 : format->y ? 2 : 1;
    texels->channel_bytes = bits / 8;
    texels->kind = (GxChannelKind)format->f;
    return (bits == 32 || bits == 16 || (bits == 8 && texels->kind != GX_CHANNEL_FLOAT)) &&
           format->y == (texels->channels > 1 ? bits : 0) &&
           format->z == (texels->channels > 2 ? bits : 0) && format->w == format->z;
}

struct cudaArray *gx_cuda_array_new(const struct cudaArray *model)
{
    if (!arrays)
        arrays = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    struct cudaArray *array = g_memdup2(model, sizeof *model);
    g_hash_table_add(arrays, array);
    return array;
}

void gx_cuda_array_free(struct cudaArray *array)
{
    g_hash_table_remove(arrays, array);
}

gboolean gx_cuda_array_exists(const struct cudaArray *array)
{
    return arrays && g_hash_table_contains(arrays, array);
}

static gboolean fits(gsize start, gsize length, gsize room)
{
    return start <= room && length <= room - start;
}

char *gx_cuda_array_find_box(const struct cudaArray *array, struct cudaPos start,
                             struct cudaExtent size)
{
    if (!gx_cuda_array_exists(array))
        return NULL;
    const GxTextureObject *texels = &array->texels;
    if (!fits(start.x, size.width, texels->pitch) || !fits(start.y, size.height, texels->size[1]) ||
        !fits(start.z, size.depth, texels->size[2]))
        return NULL;
    return texels->memory + (start.z * texels->size[1] + start.y) * texels->pitch + start.x;
}

/* Resolves one end of a copy, whose width counts bytes already. */
static gboolean resolve_end(cudaArray_t *array, struct cudaPos *start,
                            struct cudaPitchedPtr *memory, struct cudaExtent size)
{
    if (!*array)
        return TRUE;
    if (memory->ptr || !gx_cuda_array_exists(*array))
        return FALSE;
    const GxTextureObject *texels = &(*array)->texels;
    start->x *= gx_texel_bytes(texels);
    *memory = (struct cudaPitchedPtr){.ptr = texels->memory,
                                      .pitch = texels->pitch,
                                      .xsize = texels->pitch,
                                      .ysize = texels->size[1]};
    return gx_cuda_array_find_box(g_steal_pointer(array), *start, size) != NULL;
}

gboolean gx_cuda_array_resolve_copy(struct cudaMemcpy3DParms *copy)
{
    const struct cudaArray *either = copy->srcArray ? copy->srcArray : copy->dstArray;
    if (gx_cuda_array_exists(either))
        copy->extent.width *= gx_texel_bytes(&either->texels);
    return resolve_end(&copy->srcArray, &copy->srcPos, &copy->srcPtr, copy->extent) &&
           resolve_end(&copy->dstArray, &copy->dstPos, &copy->dstPtr, copy->extent);
}
