__global__ void collatz(int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned long long v = i + 1;
    int steps = 0;
    for (; v != 1; steps++)
        v = v % 2 ? 3 * v + 1 : v / 2;
    out[i] = steps;
}
