__global__ void nearest(const unsigned *codes, const unsigned *probes, int *out, int m, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int best = 32;
    for (int k = 0; k < m; k++)
        best = min(best, __popc(codes[i] ^ probes[k]));
    out[i] = best;
}
