// run: --size 5x6x7 --arg u=(i%7)^2+floor(i/42)^2 --arg out=zeros --arg nx=columns --arg ny=rows --arg nz=layers
// expect: out[2,3] = 0 4 4 4 4 4 0
#define AT(x, y, z) u[((z)*ny + (y)) * nx + (x)]

__global__ void laplace(const double *u, double *out, int nx, int ny, int nz)
{
    dim3 p(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
           blockIdx.z * blockDim.z + threadIdx.z);
    if (p.x < 1 || p.y < 1 || p.z < 1 || p.x >= nx - 1 || p.y >= ny - 1 || p.z >= nz - 1)
        return;
    out[(p.z * ny + p.y) * nx + p.x] = AT(p.x - 1, p.y, p.z) + AT(p.x + 1, p.y, p.z) +
                                       AT(p.x, p.y - 1, p.z) + AT(p.x, p.y + 1, p.z) +
                                       AT(p.x, p.y, p.z - 1) + AT(p.x, p.y, p.z + 1) -
                                       6 * AT(p.x, p.y, p.z);
}
