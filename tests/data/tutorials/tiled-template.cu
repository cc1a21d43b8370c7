// run: --kernel matmul<8> --size 16x16 --block 8x8 --arg a=ones --arg b=iota --arg c=zeros --arg n=16
// expect: c[5,0:3] = 1920 1936 1952
template <int TILE> __global__ void matmul(const int *a, const int *b, int *c, int n)
{
    __shared__ int As[TILE][TILE], Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx, sum = 0;
    for (int t = 0; t < n / TILE; t++) {
        As[ty][tx] = a[row * n + t * TILE + tx];
        Bs[ty][tx] = b[(t * TILE + ty) * n + col];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}
