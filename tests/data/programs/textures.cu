// Texture objects over linear memory, pitched memory and arrays, with every way of reading them.
#include <stdio.h>

__managed__ float results[8];

template <class Read> __global__ void sample(Read read)
{
    results[threadIdx.x] = read(threadIdx.x);
}

template <class Read> void show(const char *what, int count, Read read)
{
    sample<<<1, count>>>(read);
    cudaDeviceSynchronize();
    printf("%s:", what);
    for (int i = 0; i < count; i++)
        printf(" %.4g", results[i]);
    printf("\n");
}

struct Fetch {
    cudaTextureObject_t texture;
    __device__ float operator()(int i) const
    {
        return tex1Dfetch<int2>(texture, i - 1).y;
    }
};

// Reads along a line, which starts at `at` and goes on by `step`.
template <int Axes> struct Along {
    cudaTextureObject_t texture;
    float3 at, step;
    bool is_layered;
    __device__ float operator()(int i) const
    {
        float x = at.x + i * step.x, y = at.y + i * step.y, z = at.z + i * step.z;
        return Axes == 1    ? tex1D<float>(texture, x)
               : Axes == 2  ? tex2D<float>(texture, x, y)
               : is_layered ? tex2DLayered<float>(texture, x, y, z)
                            : tex3D<float>(texture, x, y, z);
    }
};

struct Faces {
    cudaTextureObject_t texture;
    __device__ float operator()(int face) const
    {
        float at[3] = {0.5f, 0.5f, 0.5f};
        at[face / 2] = face % 2 ? -1 : 1;
        return texCubemap<float>(texture, at[0], at[1], at[2]);
    }
};

template <class T>
cudaResourceDesc make_array(const T *values, cudaExtent extent, unsigned flags = 0)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
    copy.srcPtr = make_cudaPitchedPtr((void *)values, extent.width * sizeof(T), extent.width,
                                      copy.extent.height);
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return resource;
}

cudaTextureObject_t make_texture(cudaResourceDesc resource,
                                 cudaTextureAddressMode mode = cudaAddressModeClamp,
                                 bool is_normalized = false,
                                 cudaTextureFilterMode filter = cudaFilterModePoint,
                                 cudaTextureReadMode read = cudaReadModeElementType)
{
    cudaTextureDesc description = {{mode, mode, mode}, filter, read};
    description.normalizedCoords = is_normalized;
    cudaTextureObject_t texture = 0;
    if (cudaError_t error = cudaCreateTextureObject(&texture, &resource, &description, NULL))
        printf("%s\n", cudaGetErrorName(error));
    return texture;
}

int main()
{
    float tens[24];
    for (int i = 0; i < 24; i++)
        tens[i] = 10 * (i + 1);

    int pairs[] = {1, 2, 3, 4, 5, 6};
    cudaResourceDesc linear = {cudaResourceTypeLinear};
    cudaMalloc(&linear.res.linear.devPtr, sizeof pairs);
    cudaMemcpy(linear.res.linear.devPtr, pairs, sizeof pairs, cudaMemcpyHostToDevice);
    linear.res.linear.desc = cudaCreateChannelDesc<int2>();
    linear.res.linear.sizeInBytes = sizeof pairs;
    show("linear memory", 5, Fetch{make_texture(linear)});

    cudaResourceDesc row = make_array(tens, {4, 0, 0});
    const char *names[] = {"wrap", "clamp", "mirror", "border"};
    for (int mode = 0; mode < 4; mode++)
        show(names[mode], 8,
             Along<1>{make_texture(row, cudaTextureAddressMode(mode), true), {-0.375f}, {0.25f}});
    cudaTextureObject_t smooth =
        make_texture(row, cudaAddressModeClamp, false, cudaFilterModeLinear);
    show("filtered", 5, Along<1>{smooth, {0.25f}, {0.25f}});
    show("weights of 8 bits", 2, Along<1>{smooth, {0.5f + 1 / 2048.0f}, {1 / 256.0f}});
    show("filtered across the wrap", 1,
         Along<1>{make_texture(row, cudaAddressModeWrap, true, cudaFilterModeLinear)});

    cudaResourceDesc pitched = {cudaResourceTypePitch2D};
    auto &plane = pitched.res.pitch2D;
    plane = {NULL, cudaCreateChannelDesc<float>(), 3, 2};
    cudaMallocPitch(&plane.devPtr, &plane.pitchInBytes, 12, 2);
    cudaMemcpy2D(plane.devPtr, plane.pitchInBytes, tens, 12, 12, 2, cudaMemcpyHostToDevice);
    show("pitched", 4, Along<2>{make_texture(pitched), {0.5f, 0}, {1, 0.5f}});
    show("bilinear", 2,
         Along<2>{make_texture(pitched, cudaAddressModeClamp, false, cudaFilterModeLinear),
                  {1, 1},
                  {1}});

    cudaResourceDesc volume = make_array(tens, {2, 3, 4});
    show("3D", 4, Along<3>{make_texture(volume), {1.5f, 2.5f, 0.5f}, {0, 0, 1}});
    show("trilinear", 1,
         Along<3>{make_texture(volume, cudaAddressModeClamp, false, cudaFilterModeLinear),
                  {1, 1, 1}});
    cudaResourceDesc layers = make_array(tens, {2, 2, 3}, cudaArrayLayered);
    show("layers", 3, Along<3>{make_texture(layers), {0.5f, 1.5f}, {0, 0, 1}, true});
    cudaResourceDesc cube = make_array(tens, {2, 2, 6}, cudaArrayCubemap);
    show("cubemap", 6, Faces{make_texture(cube, cudaAddressModeClamp, true)});

    unsigned char levels[] = {0, 51, 255};
    short heights[] = {-32768, 0, 32767};
    cudaResourceDesc scaled[] = {make_array(levels, {3, 0, 0}), make_array(heights, {3, 0, 0})};
    for (cudaResourceDesc each : scaled)
        show("scaled", 3,
             Along<1>{make_texture(each, cudaAddressModeClamp, false, cudaFilterModePoint,
                                   cudaReadModeNormalizedFloat),
                      {0.5f},
                      {1}});
    make_texture(scaled[0], cudaAddressModeClamp, false, cudaFilterModeLinear);

    cudaTextureDesc description;
    cudaGetTextureObjectTextureDesc(&description, smooth);
    printf("filter %d, %s\n", description.filterMode,
           cudaGetErrorName(cudaDestroyTextureObject(smooth)));
}
