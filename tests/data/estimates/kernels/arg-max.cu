// The index of each block's largest value, by a tree in shared memory.
__global__ void arg_max(const float *in, int *best, int n)
{
    __shared__ float values[1024];
    __shared__ int indices[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    values[t] = i < n ? in[i] : -1e30f;
    indices[t] = i;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half && values[t + half] > values[t]) {
            values[t] = values[t + half];
            indices[t] = indices[t + half];
        }
        __syncthreads();
    }
    if (t == 0)
        best[blockIdx.x] = indices[0];
}
