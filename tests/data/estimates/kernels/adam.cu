// One step of the Adam optimiser, in place.
__global__ void adam(float *weight, const float *gradient, float *mean, float *variance, float rate,
                     int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float g = gradient[i];
    float m = 0.9f * mean[i] + 0.1f * g;
    float v = 0.999f * variance[i] + 0.001f * g * g;
    mean[i] = m;
    variance[i] = v;
    weight[i] -= rate * m / (sqrtf(v) + 1e-8f);
}
