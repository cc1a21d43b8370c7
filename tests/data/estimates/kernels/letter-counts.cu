// Counts the lower-case letters of a text, first in shared memory.
__global__ void letter_counts(const unsigned char *text, unsigned *counts, int n)
{
    __shared__ unsigned of_block[26];
    if (threadIdx.x < 26)
        of_block[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int letter = text[i] - 'a';
        if (letter >= 0 && letter < 26)
            atomicAdd(&of_block[letter], 1);
    }
    __syncthreads();
    if (threadIdx.x < 26)
        atomicAdd(&counts[threadIdx.x], of_block[threadIdx.x]);
}
