// What the three filters have in common. Each weighs the pixels up
// to REACH away, and then makes one value of the weighted sums.

#ifdef FILTER_EDGES
constexpr int REACH = 1;
constexpr int SUMS = 2; // the slopes along x and along y
#else
constexpr int REACH = RADIUS;
constexpr int SUMS = 1;
#endif

constexpr int SIDE = 2 * REACH + 1;

// Beyond an edge, the pixel at the edge is repeated.
__device__ int inside(int position, int length)
{
    return min(max(position, 0), length - 1);
}

// Adds the neighbour at row i and column j of the SIDE x SIDE
// weights. Sobel's second sum takes the same weights, transposed.
__device__ void weigh(real *sums, real value, const real *weights,
                      int i, int j)
{
    sums[0] += weights[i * SIDE + j] * value;
#ifdef FILTER_EDGES
    sums[1] += weights[j * SIDE + i] * value;
#endif
}

__device__ real finish(const real *sums, real centre)
{
#if defined(FILTER_EDGES)
    return sqrtf(sums[0] * sums[0] + sums[1] * sums[1]);
#elif defined(FILTER_SHARPEN)
    return 2 * centre - sums[0];
#else
    return sums[0];
#endif
}
