// The update of a residual in double precision, with a grid-stride loop.
__global__ void residual(const double *r, const double *q, double *next, double alpha, size_t n)
{
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        next[i] = r[i] - alpha * q[i];
}
