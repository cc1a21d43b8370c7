// Rotates a picture about its centre, with bilinear interpolation.
__global__ void rotate_bilinear(const float *in, float *out, int width, int height, float angle)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float dx = x - width / 2.0f, dy = y - height / 2.0f;
    float u = dx * cosf(angle) - dy * sinf(angle) + width / 2.0f;
    float v = dx * sinf(angle) + dy * cosf(angle) + height / 2.0f;
    float value = 0;
    if (u >= 0 && v >= 0 && u < width - 1 && v < height - 1) {
        int left = (int)u, top = (int)v;
        float s = u - left, t = v - top;
        const float *p = in + top * width + left;
        value = (1 - t) * ((1 - s) * p[0] + s * p[1]) + t * ((1 - s) * p[width] + s * p[width + 1]);
    }
    out[y * width + x] = value;
}
