// Step 2: many rows for each launch.
//
// A block keeps a stretch of the row in shared memory. It cannot see
// its neighbours' cells, so with each step one more cell at either
// end goes stale. A halo of HALO cells lasts for as many steps; the
// blocks overlap, and each stores only its middle.

constexpr int THREADS = 512;
constexpr int HALO = 64;
constexpr int MIDDLE = THREADS - 2 * HALO;

// `out` is the first of `steps` new rows, at most HALO.
extern "C" __global__ void automaton_steps(const real *a, real *out,
                                           int n, int rule, int steps)
{
    __shared__ int rows[2][THREADS];

    int t = threadIdx.x;
    long long i = (long long)blockIdx.x * MIDDLE + t - HALO;
    bool stores = t >= HALO && t < HALO + MIDDLE && i < n;
    int cell = a[(i % n + n) % n] != 0;

    for (int step = 0; step < steps; step++) {
        // With two rows in turn, one barrier a step is enough.
        int *row = rows[step % 2];
        row[t] = cell;
        __syncthreads();

        int left = row[max(t - 1, 0)];
        int right = row[min(t + 1, THREADS - 1)];
        cell = rule >> (4 * left + 2 * cell + right) & 1;
        if (stores)
            out[(size_t)step * n + i] = cell;
    }
}
