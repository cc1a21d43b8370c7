__global__ void fold(const double *in, double *sums, int m, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&sums[i % m], in[i]);
}
