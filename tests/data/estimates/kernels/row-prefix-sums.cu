// The prefix sums of each row. A block takes its row in pieces, and carries the total along.
__global__ void row_prefix_sums(const float *in, float *out, int width)
{
    __shared__ float buffer[2][512];
    int t = threadIdx.x, row = blockIdx.x * width;
    float carry = 0;
    for (int first = 0; first < width; first += blockDim.x) {
        int side = 0;
        buffer[0][t] = first + t < width ? in[row + first + t] : 0;
        __syncthreads();
        for (int offset = 1; offset < blockDim.x; offset *= 2) {
            buffer[1 - side][t] = buffer[side][t] + (t >= offset ? buffer[side][t - offset] : 0);
            side = 1 - side;
            __syncthreads();
        }
        if (first + t < width)
            out[row + first + t] = carry + buffer[side][t];
        carry += buffer[side][blockDim.x - 1];
        __syncthreads();
    }
}
