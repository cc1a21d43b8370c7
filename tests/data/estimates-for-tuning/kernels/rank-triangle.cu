__global__ void rank(const float *in, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int count = 0;
    for (int k = 0; k < i; k++)
        count += in[k] > in[i];
    out[i] = count;
}
