__global__ void correct(const float *in, float *out, float g, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = powf(fabsf(in[i]), g) + atan2f(in[i], g);
}
