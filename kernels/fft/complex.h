// Complex numbers: x is the real part, and y the imaginary.

__device__ real2 operator+(real2 a, real2 b)
{
    return {a.x + b.x, a.y + b.y};
}

__device__ real2 operator-(real2 a, real2 b)
{
    return {a.x - b.x, a.y - b.y};
}

__device__ real2 operator*(real2 a, real2 b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// exp(-2 pi i * part / whole): that share of a turn, clockwise.
__device__ real2 turn(int part, int whole)
{
    real angle = part * (real(-2) / whole);
    if constexpr (sizeof(real) == 4) {
        float sine, cosine;
        sincospif(angle, &sine, &cosine);
        return {cosine, sine};
    } else {
        double sine, cosine;
        sincospi(angle, &sine, &cosine);
        return {(real)cosine, (real)sine};
    }
}
