// Copies that a GPU refuses, or that copy too little.
#include <stdio.h>

#define SHOW(call) printf("%s\n", cudaGetErrorName(call))

__device__ float table[4];

int main()
{
    const int n = 100;
    size_t bytes = n * sizeof(float);
    static float fixed[n / 2];
    float *host = (float *)calloc(2 * n, sizeof(float)), *device, *none = NULL;
    float *other = (float *)calloc(n, sizeof(float));
    cudaMalloc(&device, bytes);

    SHOW(cudaMemcpy(host, device, bytes, cudaMemcpyHostToDevice));     // finding: copy-direction
    SHOW(cudaMemcpy(device, host, bytes, cudaMemcpyDeviceToHost));     // finding: copy-direction
    SHOW(cudaMemcpy(other, host, bytes, cudaMemcpyHostToDevice));      // finding: host-pointer
    SHOW(cudaMemcpy(device, host, 2 * bytes, cudaMemcpyHostToDevice)); // finding: copy-size
    SHOW(cudaMemcpy(none, host, bytes, cudaMemcpyHostToDevice));       // finding: invalid-address
    SHOW(cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice));         // finding: host-pointer
    SHOW(cudaMemset(host, 0, bytes));                                  // finding: host-pointer
    SHOW(cudaMemset(device + 1, 0, bytes));                            // finding: copy-size
    SHOW(cudaMemcpyToSymbol(table, host, 20));                         // finding: copy-size
    SHOW(cudaMemcpyToSymbol(device, host, 4));                         // finding: invalid-handle

    SHOW(cudaMemcpy(device, host, n, cudaMemcpyHostToDevice));            // finding: copy-size
    SHOW(cudaMemcpy(host, device, sizeof(host), cudaMemcpyDeviceToHost)); // finding: copy-size
    SHOW(cudaMemcpy(device, fixed, 204, cudaMemcpyHostToDevice));         // finding: copy-size
    float *small = (float *)calloc(n, 1);
    SHOW(cudaMemcpy(device, small, bytes, cudaMemcpyHostToDevice)); // finding: copy-size
    float local[4] = {};
    SHOW(cudaMemcpy(device, local, 20, cudaMemcpyHostToDevice)); // finding: copy-size
    cudaFree(device);
}
