/* CUDA arrays. On a GPU their layout is secret. Here an array is device memory whose rows and
 * layers follow each other without gaps, so the ordinary copies work on it. */
#pragma once

#include "cudart/include/cuda_texture_types.h"
#include "engine/emulator/abi.h"

#include <glib.h>

struct cudaArray {
    GxTextureObject texels;
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent; /* as it was given, with 0 for an axis that the array lacks */
    unsigned flags;
};

/* Fills in the channels of `texels`. Returns FALSE if no texture can have this format. */
gboolean gx_texels_set_format(GxTextureObject *texels, const struct cudaChannelFormatDesc *format);

static inline gsize gx_texel_bytes(const GxTextureObject *texels)
{
    return (gsize)texels->channels * texels->channel_bytes;
}

/* Returns a copy of `model`, which lives until gx_cuda_array_free(). Neither function touches the
 * array's device memory. */
struct cudaArray *gx_cuda_array_new(const struct cudaArray *model);
void gx_cuda_array_free(struct cudaArray *array);

/* Returns whether this is an array that has not been freed. */
gboolean gx_cuda_array_exists(const struct cudaArray *array);

/* Returns the address of a box in the array, or NULL if the array does not exist or does not hold
 * all of the box. The box's x and width count bytes. */
char *gx_cuda_array_find_box(const struct cudaArray *array, struct cudaPos start,
                             struct cudaExtent size);

/* Rewrites a copy from or to arrays as the same copy between pitched pointers, and leaves any other
 * as it is. Returns FALSE if the copy does not fit its arrays. */
gboolean gx_cuda_array_resolve_copy(struct cudaMemcpy3DParms *copy);
