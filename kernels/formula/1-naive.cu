// Step 1: the loop is gone, and its body is the kernel.
//
// Each thread finds its own i. The last block may have threads to
// spare, which the test keeps away from the arrays.

extern "C" __global__ void formula(ARRAYS, int n)
{
    if (blockIdx.x * (size_t)blockDim.x + threadIdx.x < n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        BODY;
    }
}
