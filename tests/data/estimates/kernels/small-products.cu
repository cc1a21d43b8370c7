// Multiplies many pairs of 4 x 4 matrices, with a thread for each pair.
__global__ void small_products(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float left[16], right[16];
    for (int k = 0; k < 16; k++) {
        left[k] = a[16 * i + k];
        right[k] = b[16 * i + k];
    }
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            float sum = 0;
            for (int k = 0; k < 4; k++)
                sum += left[4 * row + k] * right[4 * k + column];
            c[16 * i + 4 * row + column] = sum;
        }
    }
}
