// A shuffle hands a value straight from one lane of a warp to
// another, with no shared memory and no barrier.
constexpr unsigned ALL_LANES = 0xffffffff;

struct WarpScan {
    real before; // the sum of the lower lanes' values
    real total;  // of all 32
};

__device__ WarpScan warp_scan(real value)
{
    int lane = threadIdx.x % 32;
    for (int distance = 1; distance < 32; distance *= 2) {
        real left = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane >= distance)
            value += left;
    }
    real before = __shfl_up_sync(ALL_LANES, value, 1);
    real total = __shfl_sync(ALL_LANES, value, 31);
    return {lane > 0 ? before : 0, total};
}
