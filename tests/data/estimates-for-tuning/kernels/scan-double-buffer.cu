__global__ void scan(const int *in, int *out)
{
    extern __shared__ int buffer[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int t = threadIdx.x, side = 0, m = blockDim.x;
    buffer[t] = in[i];
    __syncthreads();
    for (int d = 1; d < m; d *= 2) {
        int value = buffer[side * m + t];
        if (t >= d)
            value += buffer[side * m + t - d];
        side = 1 - side;
        buffer[side * m + t] = value;
        __syncthreads();
    }
    out[i] = buffer[side * m + t];
}
