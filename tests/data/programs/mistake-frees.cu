// Frees of the wrong pointers, and uses of what has been freed.
#include <stdio.h>

#define SHOW(call) printf("%s\n", cudaGetErrorName(call))

__global__ void fill(int *values)
{
    values[threadIdx.x] = 1; // finding: use-after-free
}

int main()
{
    int host[32], *small, *neighbor, *large, *pinned;
    cudaMalloc(&small, sizeof host);
    cudaMalloc(&neighbor, sizeof host);
    cudaMalloc(&large, 64 << 20);
    cudaMallocHost(&pinned, sizeof host);

    SHOW(cudaFree(host));         // finding: invalid-free
    SHOW(cudaFree(small + 1));    // finding: invalid-free
    SHOW(cudaFreeHost(neighbor)); // finding: invalid-free
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFree(small));
    SHOW(cudaFree(large));
    SHOW(cudaFree(large));                                              // finding: double-free
    SHOW(cudaMemcpy(host, large, sizeof host, cudaMemcpyDeviceToHost)); // finding: use-after-free

    // The small allocation's page is still mapped, and the large one's are not.
    fill<<<1, 32>>>(small);
    SHOW(cudaDeviceSynchronize());
    fill<<<1, 32>>>(large);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFree(neighbor));
}
