// Exponential smoothing of several time series, with a thread for each series.
__global__ void smooth_series(const float *in, float *out, float alpha, int count, int length)
{
    int series = blockIdx.x * blockDim.x + threadIdx.x;
    if (series >= count)
        return;
    float level = 0;
    for (int t = 0; t < length; t++) {
        level += alpha * (in[series * length + t] - level);
        out[series * length + t] = level;
    }
}
