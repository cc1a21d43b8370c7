// Counts the steps that Newton's method needs to find a root of z^3 - 1 from each pixel.
__global__ void newton_fractal(int *steps, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float re = 4 * (x + 0.5f) / width - 2, im = 4 * (y + 0.5f) / height - 2;
    int count = 0;
    while (count < 100) {
        float square_re = re * re - im * im, square_im = 2 * re * im;
        float f_re = square_re * re - square_im * im - 1, f_im = square_re * im + square_im * re;
        if (f_re * f_re + f_im * f_im < 1e-8f)
            break;
        float norm = 3 * (square_re * square_re + square_im * square_im);
        re -= (f_re * square_re + f_im * square_im) / norm;
        im -= (f_im * square_re - f_re * square_im) / norm;
        count++;
    }
    steps[y * width + x] = count;
}
