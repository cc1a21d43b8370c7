// run: --grid 1 --block 32 --arg out=zeros[32x3] --arg n=10
// expect: out[0:12:3] = 9 1023 585 9 1023 585 9 1023 585 9 1023 585
// expect: out[10] = 0 0 0
__global__ void tail(unsigned *out, int n)
{
    int lane = threadIdx.x;
    unsigned mask = __ballot_sync(0xffffffff, lane < n);
    if (lane < n) {
        out[3 * lane] = __shfl_sync(mask, lane, n - 1);
        __syncwarp(mask);
        out[3 * lane + 1] = __all_sync(mask, lane < 10) ? mask : 0;
        out[3 * lane + 2] = __match_any_sync(mask, lane % 3);
    }
}
