// Halton's sequence: the digits of each index in some base, mirrored about the point.
__global__ void halton(float *out, int base, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float place = 1, value = 0;
    for (int rest = i + 1; rest > 0; rest /= base) {
        place /= base;
        value += place * (rest % base);
    }
    out[i] = value;
}
