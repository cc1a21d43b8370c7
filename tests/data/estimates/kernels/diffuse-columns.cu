// A seven-point stencil in which each thread walks along z, and keeps three values in registers.
__global__ void diffuse_columns(const float *u, float *next, int nx, int ny, int nz)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1)
        return;
    int plane = nx * ny, i = y * nx + x;
    float below = u[i], here = u[i + plane];
    for (int z = 1; z < nz - 1; z++) {
        i += plane;
        float above = u[i + plane];
        next[i] =
            0.4f * here + 0.1f * (u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx] + below + above);
        below = here;
        here = above;
    }
}
