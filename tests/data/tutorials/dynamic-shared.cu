// run: --grid 1 --block 100 --shared 4*block --arg d=iota[100] --arg n=100
// expect: d[0:100:33] = 99 66 33 0
__global__ void dynamicReverse(int *d, int n)
{
    extern __shared__ int s[];
    int t = threadIdx.x;
    s[t] = d[t];
    __syncthreads();
    d[t] = s[n - t - 1];
}
