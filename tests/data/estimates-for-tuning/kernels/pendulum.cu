__global__ void swing(const float *start, float *out, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x = start[i], v = 0;
    for (int k = 0; k < steps; k++) {
        v -= 0.01f * (x - x * x * x * 0.1666f);
        x += 0.01f * v;
    }
    out[i] = x;
}
