// The variance of each column of a table, in two passes, with a thread for each column.
__global__ void feature_variance(const float *data, float *variance, int features, int samples)
{
    int f = blockIdx.x * blockDim.x + threadIdx.x;
    if (f >= features)
        return;
    float mean = 0, squares = 0;
    for (int s = 0; s < samples; s++)
        mean += data[s * features + f];
    mean /= samples;
    for (int s = 0; s < samples; s++) {
        float difference = data[s * features + f] - mean;
        squares += difference * difference;
    }
    variance[f] = squares / samples;
}
