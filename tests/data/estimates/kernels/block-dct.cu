// The cosine transform of each 8 x 8 pixels, as in JPEG. The block is 8 x 8, and divides the size.
__global__ void block_dct(const float *in, const float *basis, float *out, int width)
{
    __shared__ float pixels[8][8], half[8][8], cosines[8][8];
    int tx = threadIdx.x, ty = threadIdx.y;
    int i = (blockIdx.y * 8 + ty) * width + blockIdx.x * 8 + tx;
    pixels[ty][tx] = in[i];
    cosines[ty][tx] = basis[ty * 8 + tx];
    __syncthreads();

    float sum = 0;
    for (int k = 0; k < 8; k++)
        sum += cosines[ty][k] * pixels[k][tx];
    half[ty][tx] = sum;
    __syncthreads();

    sum = 0;
    for (int k = 0; k < 8; k++)
        sum += half[ty][k] * cosines[tx][k];
    out[i] = sum;
}
