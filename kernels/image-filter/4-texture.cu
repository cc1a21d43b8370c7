// Step 4: the texture units fetch the pixels.
//
// They work out the address, repeat the edges and bring all of a
// pixel's channels at once, through a cache. So the kernel needs no
// tile, no barrier and no test of an edge.
//
// A texel has 1, 2 or 4 channels and a texture's rows are padded, so
// a first launch copies the picture into that form. It is timed too.

#include "filter.h"

__constant__ real mask[SIDE * SIDE];

#if CHANNELS == 1
typedef float Texel;
#elif CHANNELS == 2
typedef float2 Texel;
#else
typedef float4 Texel;
#endif

union Pixel {
    Texel texel;
    real channel[4];
};

// `pitch` counts the texels from one row to the next.
extern "C" __global__ void pack(const real *a, Texel *texels,
                                size_t pitch, int height, int width)
{
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    Pixel pixel = {};
    for (int c = 0; c < CHANNELS; c++)
        pixel.channel[c] = a[(y * width + x) * CHANNELS + c];
    texels[y * pitch + x] = pixel.texel;
}

// The middle of the first texel is at (0.5, 0.5).
__device__ Pixel fetch(cudaTextureObject_t picture, int x, int y)
{
    return {tex2D<Texel>(picture, x + 0.5f, y + 0.5f)};
}

extern "C" __global__ void __launch_bounds__(1024)
    image_filter(cudaTextureObject_t picture, real *out, real *,
                 int height, int width)
{
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    real sums[CHANNELS][SUMS] = {};
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            Pixel pixel =
                fetch(picture, (int)x + j - REACH, (int)y + i - REACH);
            for (int c = 0; c < CHANNELS; c++)
                weigh(sums[c], pixel.channel[c], mask, i, j);
        }
    }

    Pixel own = fetch(picture, x, y);
    for (int c = 0; c < CHANNELS; c++)
        out[(y * width + x) * CHANNELS + c] =
            finish(sums[c], own.channel[c]);
}
