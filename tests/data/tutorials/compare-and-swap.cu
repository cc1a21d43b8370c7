// run: --size 1000 --arg x=500-abs(i-321) --arg most=zeros[1] --arg sum=zeros[1] --arg n=size
// expect: most = 500
// expect: sum = 218138
__device__ float atomicMaxFloat(float *address, float value)
{
    int *bits = (int *)address, old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (assumed != old);
    return __int_as_float(old);
}

__global__ void extremes(const float *x, float *most, double *sum, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    atomicMaxFloat(most, x[i]);
    atomicAdd(sum, x[i]);
}
