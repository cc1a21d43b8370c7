// One step of a reaction and diffusion of two chemicals: a five-point stencil on each.
__global__ void gray_scott(const float *u, const float *v, float *next_u, float *next_v, int width,
                           int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    int i = y * width + x;
    float spread_u = u[i - 1] + u[i + 1] + u[i - width] + u[i + width] - 4 * u[i];
    float spread_v = v[i - 1] + v[i + 1] + v[i - width] + v[i + width] - 4 * v[i];
    float reaction = u[i] * v[i] * v[i];
    next_u[i] = u[i] + 0.16f * spread_u - reaction + 0.035f * (1 - u[i]);
    next_v[i] = v[i] + 0.08f * spread_v + reaction - 0.1f * v[i];
}
