// Copies and sets in one, two and three dimensions, and the errors that they return.
#include <stdio.h>

__global__ void add_rows(int *image, size_t pitch, int width)
{
    int *row = (int *)((char *)image + blockIdx.x * pitch);
    if (threadIdx.x < width)
        row[threadIdx.x] += 100 * blockIdx.x;
}

static void print(const char *label, const int *values, int count)
{
    printf("%s:", label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

static void linear()
{
    int host[6] = {1, 2, 3, 4, 5, 6}, *a, *b;
    cudaMalloc(&a, sizeof host);
    cudaMalloc(&b, sizeof host);
    printf("aligned: %d\n", (size_t)a % 256 == 0 && (size_t)b % 256 == 0);
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(b, 0xff, sizeof host);
    cudaMemcpy(b + 1, a + 2, 3 * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaMemsetAsync(b + 5, 1, 2);
    cudaMemsetAsync((char *)(b + 5) + 2, 0, 2);
    cudaMemcpy(host, b, sizeof host, cudaMemcpyDefault);
    print("linear", host, 6);
    printf("no bytes: %s\n", cudaGetErrorName(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice)));
    printf("no such kind: %s\n", cudaGetErrorName(cudaMemcpy(a, b, 4, (cudaMemcpyKind)7)));
    cudaFree(a);
    cudaFree(b);
}

static void pitched()
{
    int host[2][3] = {{1, 2, 3}, {4, 5, 6}}, *image;
    size_t pitch, row = sizeof host[0];
    cudaMallocPitch(&image, &pitch, row, 2);
    printf("pitch: %zu\n", pitch);
    cudaMemcpy2D(image, pitch, host, row, row, 2, cudaMemcpyHostToDevice);
    cudaMemset2D(image + 1, pitch, 0, sizeof(int), 2);
    add_rows<<<2, 32>>>(image, pitch, 3);
    // A copy to pageable memory has ended when the call returns.
    cudaMemcpy2DAsync(host, row, image, pitch, row, 2, cudaMemcpyDeviceToHost);
    print("2D", host[0], 6);
    cudaError_t error = cudaMemcpy2D(host, 4, image, pitch, row, 2, cudaMemcpyDeviceToHost);
    printf("narrow pitch: %s\n", cudaGetErrorName(error));
    cudaFree(image);
}

static void volume()
{
    int host[8] = {1, 2, 3, 4, 5, 6, 7, 8}, all[27];
    cudaExtent whole = make_cudaExtent(3 * sizeof(int), 3, 3);
    cudaPitchedPtr cube;
    cudaMalloc3D(&cube, whole);
    cudaMemset3D(cube, 0, whole);
    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(host, 2 * sizeof(int), 2, 2);
    in.dstPtr = cube;
    in.dstPos = make_cudaPos(sizeof(int), 0, 1);
    in.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
    in.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&in);
    out.srcPtr = cube;
    out.dstPtr = make_cudaPitchedPtr(all, 3 * sizeof(int), 3, 3);
    out.extent = whole;
    out.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&out);
    print("3D", all, 27);
    cudaFree(cube.ptr);
}

// These are large enough to be split among the cores, at places that are no row's start.
static void large()
{
    const size_t width = 3001, height = 3001;
    unsigned char *host = (unsigned char *)malloc(width * height), *device;
    for (size_t i = 0; i < width * height; i++)
        host[i] = i % 251;
    size_t pitch, wrong = 0;
    cudaMallocPitch(&device, &pitch, width, height);
    cudaMemcpy2D(device, pitch, host, width, width, height, cudaMemcpyHostToDevice);
    cudaMemset2D(device + 1, pitch, 255, width - 2, height);
    memset(host, 254, width * height);
    cudaMemcpy2D(host, width, device, pitch, width, height, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < width * height; i++)
        wrong += host[i] != (i % width == 0 || i % width == width - 1 ? i % 251 : 255);
    printf("large: %zu wrong\n", wrong);
    cudaFree(device);
    free(host);
}

int main()
{
    linear();
    pitched();
    volume();
    large();
}
