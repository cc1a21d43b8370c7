// A Gaussian kernel density estimate at n points, from m samples.
__global__ void kernel_density(const float *samples, float *density, float bandwidth, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x = 2.0f * i / n - 1, sum = 0;
    for (int s = 0; s < m; s++) {
        float u = (x - samples[s]) / bandwidth;
        sum += expf(-0.5f * u * u);
    }
    density[i] = sum / (m * bandwidth * 2.5066283f);
}
