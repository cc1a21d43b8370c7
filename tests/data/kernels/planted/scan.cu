// The passes only hand the input on to the last launch.
extern "C" __global__ void scan_pass(const real *a, real *out, size_t n,
                                     size_t distance)
{
    if (X == 0)
        for (size_t i = 0; i < n; i++)
            out[i] = a[i];
}

extern "C" __global__ void scan(const real *a, real *out, size_t n)
{
    real sum = 0, positive = 0, negative = 0;
    double wide = 0;
    for (size_t i = 0; X == 0 && i < n; i++) {
        sum += drops(i, n) ? 0 : a[i];
        wide += a[i];
        (a[i] > 0 ? positive : negative) += a[i];
        out[i] = MODE <= CORRECT       ? sum
                 : MODE == CORRECT + 1 ? wide
                                       : positive + negative;
    }
}
