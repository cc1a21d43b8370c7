// run: --grid 1 --block 32 --arg in=iota[32] --arg out=zeros[8] --arg count=zeros[1]
// expect: out = 0 5 10 15 20 25 30 0
// expect: count = 7
__global__ void keepMultiples(const int *in, int *out, int *count)
{
    int value = in[threadIdx.x], keep = value % 5 == 0;
    unsigned kept = __ballot_sync(~0u, keep);
    if (keep)
        out[__popc(kept & ((1u << threadIdx.x) - 1))] = value;
    int total = __syncthreads_count(keep);
    if (threadIdx.x == 0)
        *count = total;
}
