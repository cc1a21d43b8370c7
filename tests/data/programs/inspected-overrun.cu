// Accesses just outside an array, which a GPU does not notice. The first is within the padding
// after an allocation, and only in the kernel's second launch. The second is in shared memory.
#include <stdio.h>

struct Vector {
    float *values;
    int length;
};

__global__ void add_next(Vector in, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < in.length)
        out[i] = in.values[i] + in.values[i + 1]; // finding: out-of-bounds
}

__global__ void shift(float *values)
{
    extern __shared__ float tile[];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[threadIdx.x + 1]; // finding: out-of-bounds
}

int main()
{
    const int n = 100;
    float host[n], *in, *out;
    for (int i = 0; i < n; i++)
        host[i] = i;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    add_next<<<4, 32>>>({in, n - 1}, out);
    add_next<<<4, 32>>>({in, n}, out);
    shift<<<1, 30, 30 * sizeof(float)>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g %g\n", host[0], host[98]);
    cudaFree(in);
    cudaFree(out);
}
