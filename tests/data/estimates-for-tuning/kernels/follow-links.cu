__global__ void follow(const int *next, int *out, int hops, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int at = i % 3000;
    at = next[at] ^ (i & 7);
    for (int k = 0; k < hops; k++)
        at = next[at];
    out[i] = at;
}
