// CUB's collectives in a block whose last warp is not full, and its algorithms over arrays.
#include <cub/cub.cuh>
#include <stdio.h>

struct Larger {
    __device__ int operator()(int a, int b) const
    {
        return a > b ? a : b;
    }
};

__global__ void collect(int *out)
{
    typedef cub::BlockReduce<int, 80> Reduce;
    typedef cub::BlockScan<int, 80> Scan;
    typedef cub::WarpReduce<double, 8> Eight;
    __shared__ Reduce::TempStorage reduce;
    __shared__ Scan::TempStorage scan;
    __shared__ Eight::TempStorage eights[10];
    int thread = threadIdx.x, items[2] = {1, thread}, total, largest;

    int sum = Reduce(reduce).Sum(thread);
    __syncthreads();
    int some = Reduce(reduce).Reduce(thread, Larger(), 40);
    Scan(scan).ExclusiveSum(items, items, total);
    __syncthreads();
    Scan(scan).InclusiveScan(thread % 50, largest, Larger());
    double eight = Eight(eights[thread / 8]).Sum(thread + 0.25);
    if (thread == 0)
        out[0] = sum, out[1] = some, out[2] = total;
    if (thread == 72)
        out[3] = items[0], out[4] = items[1], out[5] = largest, out[6] = eight;
}

static void show(const char *name, const int *values, int count)
{
    cudaDeviceSynchronize();
    printf("%s:", name);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

// The first call asks how much temporary storage the second needs.
#define TWICE(function, ...)                                                                       \
    do {                                                                                           \
        void *storage = NULL;                                                                      \
        size_t bytes = 0;                                                                          \
        cub::function(storage, bytes, __VA_ARGS__);                                                \
        cudaMalloc(&storage, bytes);                                                               \
        cub::function(storage, bytes, __VA_ARGS__);                                                \
        cudaFree(storage);                                                                         \
    } while (0)

int main()
{
    int *out, *in;
    float *keys;
    const int numbers[] = {3, -1, 4, 1, -5, 9};
    const float reals[] = {0.5f, -2.f, 7.f, -0.25f, 0.5f, -8.f};
    cudaMallocManaged(&out, 8 * sizeof(int));
    cudaMalloc(&in, sizeof numbers);
    cudaMalloc(&keys, 2 * sizeof reals);
    cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaMemcpy(keys, reals, sizeof reals, cudaMemcpyHostToDevice);
    collect<<<1, 80>>>(out);
    show("collectives", out, 7);

    TWICE(DeviceReduce::Sum, in, out, 6); // remark: on the CPU
    TWICE(DeviceReduce::Min, in, out + 1, 6);
    TWICE(DeviceReduce::Reduce, in, out + 2, 6, Larger(), 0);
    show("sum, min, max", out, 3);
    TWICE(DeviceScan::ExclusiveSum, in, out, 6);
    show("exclusive", out, 6);
    TWICE(DeviceScan::InclusiveScan, in, out, Larger(), 6);
    show("inclusive", out, 6);
    TWICE(DeviceRadixSort::SortKeysDescending, in, out, 6);
    show("descending", out, 6);
    TWICE(DeviceRadixSort::SortPairs, keys, keys + 6, in, out, 6);
    show("by key", out, 6);
    cudaFree(out);
    cudaFree(in);
    cudaFree(keys);
}
