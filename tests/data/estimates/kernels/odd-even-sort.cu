// Each block sorts twice as many values as it has threads, by swapping neighbours.
__global__ void odd_even_sort(const int *in, int *out)
{
    extern __shared__ int values[];
    int t = threadIdx.x, count = 2 * blockDim.x, first = blockIdx.x * count;
    values[t] = in[first + t];
    values[t + blockDim.x] = in[first + t + blockDim.x];
    __syncthreads();
    for (int phase = 0; phase < count; phase++) {
        int k = 2 * t + phase % 2;
        if (k + 1 < count && values[k] > values[k + 1]) {
            int larger = values[k];
            values[k] = values[k + 1];
            values[k + 1] = larger;
        }
        __syncthreads();
    }
    out[first + t] = values[t];
    out[first + t + blockDim.x] = values[t + blockDim.x];
}
