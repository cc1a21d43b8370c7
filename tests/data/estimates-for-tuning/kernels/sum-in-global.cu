__global__ void sum(int *data)
{
    int *mine = data + blockIdx.x * blockDim.x;
    for (int s = 1; s < blockDim.x; s *= 2) {
        if (threadIdx.x % (2 * s) == 0)
            mine[threadIdx.x] += mine[threadIdx.x + s];
        __syncthreads();
    }
}
