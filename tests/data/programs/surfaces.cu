// CUDA arrays, their copies, and surface objects.
#include <stdio.h>

__managed__ int edges[2];

__global__ void transpose(cudaSurfaceObject_t from, cudaSurfaceObject_t to)
{
    int x = threadIdx.x, y = threadIdx.y, value;
    surf2Dread(&value, from, x * sizeof(int), y);
    surf2Dwrite(value, to, y * sizeof(int), x);
    surf2Dwrite(-1, to, y * sizeof(int), x + 3, cudaBoundaryModeZero);
    if (x == 0 && y == 0) {
        edges[0] = surf2Dread<int>(from, 40, 1, cudaBoundaryModeZero);
        edges[1] = surf2Dread<int>(from, 40, 1, cudaBoundaryModeClamp);
    }
}

__global__ void number(cudaSurfaceObject_t volume)
{
    surf3Dwrite(make_uchar2(threadIdx.x + 10 * threadIdx.y, threadIdx.z), volume, 2 * threadIdx.x,
                threadIdx.y, threadIdx.z);
}

__global__ void overrun(cudaSurfaceObject_t surface)
{
    surf2Dwrite(0, surface, 0, threadIdx.x); // finding: out-of-bounds
}

cudaSurfaceObject_t make_surface(cudaArray_t array)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    return surface;
}

void show(const char *what, cudaArray_t array)
{
    int values[9];
    cudaMemcpy2DFromArray(values, 12, array, 0, 0, 12, 3, cudaMemcpyDeviceToHost);
    printf("%s:", what);
    for (int value : values)
        printf(" %d", value);
    printf("\n");
}

int main()
{
    int values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaArray_t a, b, c;
    cudaMallocArray(&a, &format, 3, 3, cudaArraySurfaceLoadStore);
    cudaMallocArray(&b, &format, 3, 3, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(a, 0, 0, values, 12, 12, 3, cudaMemcpyHostToDevice);
    cudaSurfaceObject_t from = make_surface(a), to = make_surface(b);
    transpose<<<1, dim3(3, 3)>>>(from, to);
    show("transposed", b);
    cudaDeviceSynchronize();
    printf("beyond the edge: %d %d\n", edges[0], edges[1]);

    cudaMemcpy2DArrayToArray(b, 4, 1, a, 0, 0, 8, 2);
    show("a box copied", b);
    cudaMemcpyToArray(a, 4, 1, values, 16, cudaMemcpyHostToDevice);
    show("bytes copied", a);
    printf("too high: %s\n", cudaGetErrorName(cudaMemcpy2DToArray(a, 0, 1, values, 12, 12, 3,
                                                                  cudaMemcpyHostToDevice)));

    format = cudaCreateChannelDesc<float3>();
    printf("three channels: %s\n", cudaGetErrorName(cudaMallocArray(&c, &format, 3, 3)));
    format = cudaCreateChannelDesc<uchar2>();
    cudaMalloc3DArray(&c, &format, make_cudaExtent(4, 3, 2), cudaArraySurfaceLoadStore);
    cudaExtent extent;
    unsigned flags;
    cudaArrayGetInfo(&format, &extent, &flags, c);
    printf("%zu x %zu x %zu of %d %d %d, kind %d, flags %u\n", extent.width, extent.height,
           extent.depth, format.x, format.y, format.z, format.f, flags);

    number<<<1, dim3(4, 3, 2)>>>(make_surface(c));
    uchar2 part[2];
    cudaMemcpy3DParms copy = {};
    copy.srcArray = c;
    copy.srcPos = make_cudaPos(2, 1, 1);
    copy.dstPtr = make_cudaPitchedPtr(part, sizeof part, 2, 1);
    copy.extent = make_cudaExtent(2, 1, 1);
    copy.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&copy);
    printf("part: %d %d, %d %d\n", part[0].x, part[0].y, part[1].x, part[1].y);

    cudaDestroySurfaceObject(from);
    cudaFreeArray(a);
    printf("%s\n", cudaGetErrorName(cudaFreeArray(c)));
    overrun<<<1, 4>>>(to);
    printf("a row too many fails: %d\n", cudaDeviceSynchronize() != cudaSuccess);
}
