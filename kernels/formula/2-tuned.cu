// Step 2: a thread takes four elements, a block's length apart.
//
// __restrict__ promises that the arrays do not overlap, so the loads
// for all four can be under way at once.

extern "C" __global__ void formula(ARRAYS, int n)
{
    const size_t first_ = blockIdx.x * 4UL * blockDim.x + threadIdx.x;
    auto step_ = [=](const int i) {
        BODY;
    };
    if (first_ + 3 * blockDim.x < n) {
#pragma unroll
        for (int k = 0; k < 4; k++)
            step_(first_ + k * blockDim.x);
    } else {
        for (size_t i = first_; i < n; i += blockDim.x)
            step_(i);
    }
}
