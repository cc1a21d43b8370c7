__global__ void power(unsigned *out, unsigned m, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned long long base = i, result = 1;
    for (unsigned e = m - 2; e; e >>= 1) {
        if (e & 1)
            result = result * base % m;
        base = base * base % m;
    }
    out[i] = result;
}
