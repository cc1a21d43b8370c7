// run: --grid 1 --block 8 --shared 64 --arg in={3,1,7,0,4,1,6,3} --arg out=zeros[8] --arg n=8
// expect: out = 0 3 4 11 11 15 16 22
__global__ void scan(float *out, const float *in, int n)
{
    extern __shared__ float temp[];
    int t = threadIdx.x, to = 0;
    temp[t] = t > 0 ? in[t - 1] : 0;
    __syncthreads();
    for (int offset = 1; offset < n; offset *= 2) {
        int from = to;
        to = 1 - to;
        temp[to * n + t] = temp[from * n + t] + (t >= offset ? temp[from * n + t - offset] : 0);
        __syncthreads();
    }
    out[t] = temp[to * n + t];
}
