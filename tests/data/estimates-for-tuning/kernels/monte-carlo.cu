__global__ void darts(int *hits, int throws, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned s = i * 747796405u + 1;
    int count = 0;
    for (int k = 0; k < throws; k++) {
        s ^= s << 13;
        s ^= s >> 17;
        s ^= s << 5;
        float x = s * 2.3283064e-10f;
        s = s * 1664525u + 1013904223u;
        float y = s * 2.3283064e-10f;
        count += x * x + y * y < 1;
    }
    hits[i] = count;
}
