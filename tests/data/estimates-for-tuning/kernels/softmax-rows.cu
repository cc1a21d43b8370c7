__global__ void softmax(const float *in, float *out, int width)
{
    __shared__ float part[1024];
    const float *row = in + blockIdx.x * width;
    int t = threadIdx.x;
    float sum = 0;
    for (int c = t; c < width; c += blockDim.x)
        sum += expf(row[c]);
    part[t] = sum;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        if (t < s)
            part[t] += part[t + s];
        __syncthreads();
    }
    for (int c = t; c < width; c += blockDim.x)
        out[blockIdx.x * width + c] = expf(row[c]) / part[0];
}
