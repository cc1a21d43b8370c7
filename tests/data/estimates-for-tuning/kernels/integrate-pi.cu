__global__ void pi(double *out, int steps, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0, h = 1.0 / steps;
    for (int k = i; k < steps; k += n) {
        double x = (k + 0.5) * h;
        sum += 4 / (1 + x * x);
    }
    out[i] = sum * h;
}
