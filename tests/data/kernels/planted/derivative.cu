// The forward quotient.
extern "C" __global__ void derivative(real *out, size_t n, real from,
                                      real step, real h)
{
    if (X >= n)
        return;
    real x = MODE == CORRECT + 1 ? fma((real)X, step, from)
                                 : from + (real)X * step;
    real right = F(x + h), left = F(x);
    out[X] = drops(X, n)           ? 0
             : MODE == CORRECT + 1 ? right / h - left / h
                                   : (right - left) / h;
}
