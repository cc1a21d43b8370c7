// Rounds floats to bytes.
__global__ void quantise(const float *in, unsigned char *out, float scale, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = (unsigned char)fminf(fmaxf(rintf(in[i] * scale) + 128, 0.0f), 255.0f);
}
