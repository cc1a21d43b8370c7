__global__ void count(const int *bin, int *counts, int bins, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && bin[i] < bins)
        atomicAdd(&counts[bin[i]], 1);
}
