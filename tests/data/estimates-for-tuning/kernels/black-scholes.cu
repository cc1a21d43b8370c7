__device__ float normal(float d)
{
    return 0.5f * erfcf(-0.70710678f * d);
}
__global__ void price(const float *spot, const float *years, float *call, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float s = 20 + 10 * spot[i], t = 2 + years[i], v = 0.3f * sqrtf(t);
    float d = (logf(s / 20) + 0.065f * t) / v;
    call[i] = s * normal(d) - 20 * expf(-0.02f * t) * normal(d - v);
}
