// A filter of 64 taps in constant memory, on samples in shared memory. `in` has n + 63 samples.
#define TAPS 64

__constant__ float taps[TAPS];

__global__ void fir_filter(const float *in, float *out, int n)
{
    extern __shared__ float window[];
    int first = blockIdx.x * blockDim.x;
    for (int k = threadIdx.x; k < blockDim.x + TAPS - 1; k += blockDim.x)
        window[k] = first + k < n + TAPS - 1 ? in[first + k] : 0;
    __syncthreads();

    float sum = 0;
    for (int k = 0; k < TAPS; k++)
        sum += taps[k] * window[threadIdx.x + k];
    if (first + threadIdx.x < n)
        out[first + threadIdx.x] = sum;
}
