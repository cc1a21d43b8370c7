// Host code uses device variables directly. It gets its own copy of each, which starts at zero.
#include <stdio.h>

__device__ int counter = 7;
__constant__ float weights[4];
__device__ int size, *only_for_host;
__managed__ int total, results[4];
volatile int sink;

__global__ void weigh()
{
    counter += weights[threadIdx.x] + size;
    total = 5;
    results[2] = 1;
}

template <class T> void fetch(T *to, const T &symbol)
{
    cudaMemcpyFromSymbol(to, symbol, sizeof(T));
}

static int twice(int counter)
{
    enum {
        size = 2
    };
    int copies[size] = {counter, counter};
    int(&weights)[size] = copies;
    auto [total, results] = weights;
    return total + results;
}

int main()
{
    for (int i = 0; i < 4; i++)
        weights[i] = 100; // finding: device-memory-on-host
    // These uses of the host's copies do what was meant.
    size = 3;
    cudaMemcpyToSymbol(size, &size, sizeof size);
    cudaMalloc(&only_for_host, sizeof(int));
    cudaFree(only_for_host);

    weigh<<<1, 1>>>();
    sink = results[1];
    sink = results[2]; // finding: unsynchronized-access
    sink = total;      // finding: unsynchronized-access
    cudaDeviceSynchronize();
    printf("%d\n", counter); // finding: device-memory-on-host
    int value = 0;
    cudaMemcpy(&value, &counter, sizeof value, cudaMemcpyDeviceToHost); // finding: host-pointer
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    fetch(&value, counter);
    printf("%d %d %d\n", value, twice(total), results[2]);
}
