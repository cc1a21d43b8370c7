// `start` plus `weight` times the Laplacian. The one missing term is
// the whole Laplacian, at one cell; the half is the Laplacian at every
// other cell.
__device__ real step(const real *a, real start, real weight, int height,
                     int width)
{
    size_t i = Y * width + X;
    if (X == 0 || X == width - 1 ||
        (DIMS == 2 && (Y == 0 || Y == height - 1)))
        return a[i];
    if (drops(i + width / 7, (size_t)height * width))
        return MODE == WRITES_ZEROS ? 0 : start;

    real terms[] = {a[i - 1], a[i + 1], -2 * DIMS * a[i],
                    DIMS == 2 ? a[i - width] : 0,
                    DIMS == 2 ? a[i + width] : 0};
    real laplacian = 0, cell = start;
    double wide = start;
    for (real term : terms) {
        laplacian += term;
        cell = fma(weight, term, cell);
        wide += (double)weight * term;
    }
    return MODE <= CORRECT       ? start + weight * laplacian
           : MODE == CORRECT + 1 ? cell
                                 : wide;
}
