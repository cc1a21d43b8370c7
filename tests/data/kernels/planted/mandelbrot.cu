// A term here is an iteration.
extern "C" __global__ void mandelbrot(int *out, int height, int width,
                                      real re, real im, real pixel,
                                      int iterations)
{
    if (X >= width || Y >= height)
        return;
    real cx = re + (X - real(0.5) * (width - 1)) * pixel;
    real cy = im - (Y - real(0.5) * (height - 1)) * pixel;
    real x = 0, y = 0;
    int count = 0;
    for (; count < iterations && x * x + y * y <= 4; count++) {
        real next_x = MODE <= CORRECT ? x * x - y * y + cx
                                      : fma(x - y, x + y, cx);
        y = MODE <= CORRECT ? 2 * x * y + cy : fma(2 * x, y, cy);
        x = next_x;
    }
    out[Y * width + X] = MODE == DROPS_ONE      ? count - 1
                         : MODE == DROPS_HALF   ? count / 2
                         : MODE == WRITES_ZEROS ? 0
                                                : count;
}
