__global__ void primes(int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int is_prime = i > 1;
    for (int d = 2; d * d <= i; d++)
        if (i % d == 0) {
            is_prime = 0;
            break;
        }
    out[i] = is_prime;
}
