__global__ void scatter(const float *in, float *out, int m, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[(i * 2654435761u) % m] = in[i];
}
