__global__ void fast(const float *x, float *out, int turns, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float v = x[i];
    for (int k = 0; k < turns; k++)
        v = __sinf(v) + __expf(-v * v);
    out[i] = v;
}
