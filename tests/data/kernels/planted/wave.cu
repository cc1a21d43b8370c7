extern "C" __global__ void wave(const real *a, real *previous,
                                real *out, int height, int width,
                                real courant)
{
    size_t i = Y * width + X;
    if (X < width && Y < height)
        out[i] = step(a, 2 * a[i] - previous[i], courant * courant,
                      height, width);
}
