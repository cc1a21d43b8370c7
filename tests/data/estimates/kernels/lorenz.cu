// Integrates Lorenz's equations from many starting points, by the midpoint method in f64.
__global__ void lorenz(const double *start, double *end, double dt, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double x = start[i], y = 1, z = 20;
    for (int step = 0; step < steps; step++) {
        double mid_x = x + 0.5 * dt * 10 * (y - x);
        double mid_y = y + 0.5 * dt * (x * (28 - z) - y);
        double mid_z = z + 0.5 * dt * (x * y - 8.0 / 3 * z);
        x += dt * 10 * (mid_y - mid_x);
        y += dt * (mid_x * (28 - mid_z) - mid_y);
        z += dt * (mid_x * mid_y - 8.0 / 3 * mid_z);
    }
    end[i] = x;
}
