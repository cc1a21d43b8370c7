__global__ void mode(const unsigned char *in, int *out, int each, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int counts[32];
    for (int b = 0; b < 32; b++)
        counts[b] = 0;
    for (int k = 0; k < each; k++)
        counts[in[k * n + i] % 32]++;
    int best = 0;
    for (int b = 0; b < 32; b++)
        best = max(best, counts[b]);
    out[i] = best;
}
