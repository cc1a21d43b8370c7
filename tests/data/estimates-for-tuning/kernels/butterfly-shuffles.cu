__global__ void walsh(const float *in, float *out, int rounds)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = in[i];
    for (int r = 0; r < rounds; r++)
        for (int d = 1; d < 32; d *= 2) {
            float other = __shfl_xor_sync(0xffffffff, v, d);
            v = 0.7f * ((threadIdx.x & d) ? other - v : other + v);
        }
    out[i] = v;
}
