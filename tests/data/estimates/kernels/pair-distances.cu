// The distances between all pairs of points, from tiles in shared memory. The block is 16 x 16,
// and both n and dims are multiples of 16.
#define TILE 16

__global__ void pair_distances(const float *points, float *distances, int n, int dims)
{
    __shared__ float left[TILE][TILE + 1], right[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0;
    for (int first = 0; first < dims; first += TILE) {
        left[ty][tx] = points[(blockIdx.y * TILE + ty) * dims + first + tx];
        right[ty][tx] = points[(blockIdx.x * TILE + ty) * dims + first + tx];
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            float difference = left[ty][k] - right[tx][k];
            sum += difference * difference;
        }
        __syncthreads();
    }
    distances[(blockIdx.y * TILE + ty) * n + blockIdx.x * TILE + tx] = sqrtf(sum);
}
