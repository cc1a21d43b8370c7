// Normalises vectors that are stored as an array of structures: x, y, z, x, y, z and so on.
__global__ void normalise_vectors(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
    float scale = rsqrtf(x * x + y * y + z * z + 1e-12f);
    out[3 * i] = x * scale;
    out[3 * i + 1] = y * scale;
    out[3 * i + 2] = z * scale;
}
