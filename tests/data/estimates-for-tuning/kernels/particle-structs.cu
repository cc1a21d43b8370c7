__global__ void move(float *p, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float *q = p + 8 * i;
    q[0] += 0.01f * q[3];
    q[1] += 0.01f * q[4];
    q[2] += 0.01f * q[5];
}
