// Packs the signs of 32 values into a word, by a vote of the warp.
__global__ void pack_signs(const float *in, unsigned *bits, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned word = __ballot_sync(0xffffffff, i < n && in[i] < 0);
    if (threadIdx.x % 32 == 0 && i < n)
        bits[i / 32] = word;
}
