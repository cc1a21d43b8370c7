__global__ void gcd(const int *a, int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int p = a[i], q = i + 12345;
    while (q != 0) {
        int r = p % q;
        p = q;
        q = r;
    }
    out[i] = p;
}
