extern "C" __global__ void heat(const real *a, real *out, int height,
                                int width, real r)
{
    size_t i = Y * width + X;
    if (X < width && Y < height)
        out[i] = step(a, a[i], r, height, width);
}
