// A sum in which every thread adds to the same address.
__global__ void kinetic_energy(const float *mass, const float *speed, float *total, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, 0.5f * mass[i] * speed[i] * speed[i]);
}
