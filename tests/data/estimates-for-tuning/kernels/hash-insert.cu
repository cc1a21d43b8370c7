__global__ void insert(unsigned *table, int slots, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned h = (i + 1) * 2654435761u;
    h = (h ^ (h >> 15)) * 2246822519u;
    unsigned at = (h ^ (h >> 13)) % slots;
    while (atomicCAS(&table[at], 0u, i + 1u) != 0)
        at = (at + 1) % slots;
}
