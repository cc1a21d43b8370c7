// Step 1: one thread follows one point until it escapes.
//
// The 32 threads of a warp share their instructions, so the warp
// loops until its slowest point is done, and the others wait. That
// is divergence. A warp that covers a patch (--block 8x32) has
// points more alike than one that covers a strip (--block 32x8).

extern "C" __global__ void mandelbrot(int *out, int height, int width,
                                      real re, real im, real pixel,
                                      int iterations)
{
    size_t column = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t row = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= height || column >= width)
        return;
    real cx = re + (column - real(0.5) * (width - 1)) * pixel;
    real cy = im - (row - real(0.5) * (height - 1)) * pixel;

    real x = 0, y = 0;
    int count = 0;
    while (count < iterations && x * x + y * y <= 4) {
        real next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        count++;
    }
    out[row * width + column] = count;
}
