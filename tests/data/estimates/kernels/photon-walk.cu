// Follows each photon until it is absorbed, so the lanes of a warp end at different times.
__device__ float uniform(unsigned *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return ((*state >> 8) + 1) / 16777216.0f;
}

__global__ void photon_walk(float *depth, float absorption, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned state = (i + 1) * 2654435761u;
    float z = 0;
    while (uniform(&state) > absorption) {
        float direction = 2 * uniform(&state) - 1;
        z -= direction * logf(uniform(&state));
    }
    depth[i] = z;
}
