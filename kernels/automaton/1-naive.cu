// Step 1: one thread makes one cell of the next row.
//
// A cell and its two neighbours are a number from 0 to 7, and that
// bit of the rule is the cell's next state. No row can start before
// the one above is finished, so each row is a launch. The launches
// cost far more than the work in them.

extern "C" __global__ void automaton(const real *a, real *out, int n,
                                     int rule)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    bool left = a[i == 0 ? n - 1 : i - 1];
    bool middle = a[i];
    bool right = a[i == n - 1 ? 0 : i + 1];
    out[i] = rule >> (4 * left + 2 * middle + right) & 1;
}
