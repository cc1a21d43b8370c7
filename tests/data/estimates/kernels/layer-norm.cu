// Normalises each row of a matrix, with a warp for each row.
__device__ float warp_sum(float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

__global__ void layer_norm(const float *in, const float *gain, float *out, int count, int width)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= count)
        return;
    const float *x = in + row * width;
    float sum = 0, squares = 0;
    for (int c = lane; c < width; c += 32) {
        sum += x[c];
        squares += x[c] * x[c];
    }
    float mean = warp_sum(sum) / width;
    float scale = rsqrtf(warp_sum(squares) / width - mean * mean + 1e-5f);
    for (int c = lane; c < width; c += 32)
        out[row * width + c] = (x[c] - mean) * scale * gain[c];
}
