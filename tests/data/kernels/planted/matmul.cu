extern "C" __global__ void matmul(const real *a, const real *b,
                                  real *out, int m, int n, int k)
{
    if (X >= n || Y >= m)
        return;
    // The one term is missing from one element alone.
    bool is_spared = MODE == DROPS_ONE && (X != n / 2 || Y != m / 3);
    real sums[2] = {};
    double wide = 0;
    for (int i = 0; i < k; i++) {
        int j = MODE == CORRECT + 1 ? k - 1 - i : i;
        real left = drops(j, k) && !is_spared ? 0 : a[Y * k + j],
             right = b[(size_t)j * n + X];
        if (MODE <= CORRECT)
            sums[0] += left * right;
        else if (MODE == CORRECT + 1)
            sums[i % 2] = fma(left, right, sums[i % 2]);
        else
            wide += (double)left * right;
    }
    out[Y * n + X] = sums[0] + sums[1] + wide;
}
