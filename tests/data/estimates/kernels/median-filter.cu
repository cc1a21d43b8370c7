// The median of each 3 x 3 pixels, by a bubble sort of a local array.
__global__ void median_filter(const unsigned char *in, unsigned char *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    unsigned char window[9];
    for (int k = 0; k < 9; k++)
        window[k] = in[(y + k / 3 - 1) * width + x + k % 3 - 1];
    for (int pass = 0; pass < 5; pass++) {
        for (int k = 0; k < 8 - pass; k++) {
            if (window[k] > window[k + 1]) {
                unsigned char larger = window[k];
                window[k] = window[k + 1];
                window[k + 1] = larger;
            }
        }
    }
    out[y * width + x] = window[4];
}
