// Step 1: a pass over the whole array for each power of two.
//
// Every element adds the one 1 place to its left; in the next pass
// 2 places, then 4, and so on (Hillis and Steele). Each pass doubles
// the run that an element sums, so a million elements take 20. But
// each pass reads and writes them all.
//
// A pass needs all of the one before, so it is a launch of its own,
// and the host swaps the two arrays in between.

__device__ void add_from_left(const real *a, real *out, size_t n,
                              size_t distance)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = i < distance ? a[i] : a[i - distance] + a[i];
}

// Launched with distance = 1, 2, 4, ... while 2 * distance < n.
extern "C" __global__ void scan_pass(const real *a, real *out, size_t n,
                                     size_t distance)
{
    add_from_left(a, out, n, distance);
}

// The last pass completes every sum. It reaches back by the largest
// power of two below n.
extern "C" __global__ void scan(const real *a, real *out, size_t n)
{
    int exponent = 63 - __clzll((n - 1) | 1);
    add_from_left(a, out, n, (size_t)1 << exponent);
}
