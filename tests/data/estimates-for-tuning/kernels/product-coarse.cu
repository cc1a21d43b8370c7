__global__ void product(const float *a, const float *b, float *c, int n)
{
    __shared__ float left[32][32], right[32][32];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 32 + tx, top = blockIdx.y * 32;
    float sum[4] = {0, 0, 0, 0};
    for (int t = 0; t < n; t += 32) {
        for (int r = ty; r < 32; r += 8) {
            left[r][tx] = a[(top + r) * n + t + tx];
            right[r][tx] = b[(t + r) * n + x];
        }
        __syncthreads();
        for (int k = 0; k < 32; k++)
            for (int r = 0; r < 4; r++)
                sum[r] += left[ty + 8 * r][k] * right[k][tx];
        __syncthreads();
    }
    for (int r = 0; r < 4; r++)
        c[(top + ty + 8 * r) * n + x] = sum[r];
}
