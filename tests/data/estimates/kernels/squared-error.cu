// The sum of squared differences: a grid-stride loop, then shuffles, then an atomic for each warp.
__global__ void squared_error(const float *a, const float *b, double *total, int n)
{
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        double difference = a[i] - b[i];
        sum += difference * difference;
    }
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}
