// Change a line and press Ctrl+Enter,
// or paste a whole .cu file here.

__global__ void ripple(float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float x = 40.0f * i / n;
        out[i] = sinf(x) * expf(-x / 16);
    }
}
