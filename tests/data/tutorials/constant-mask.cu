// run: --size 8 --arg in=i*i --arg out=zeros --arg width=size --arg mask={1,-2,1}
// expect: out = 10 20 20 20 20 20 20 -620
#define MASK_WIDTH 3
__constant__ float mask[MASK_WIDTH];
__constant__ float gain = 10;

__global__ void convolve(const float *in, float *out, int width)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= width)
        return;
    float sum = 0.0f;
    for (int j = 0; j < MASK_WIDTH; j++) {
        int k = i - MASK_WIDTH / 2 + j;
        if (k >= 0 && k < width)
            sum += in[k] * mask[j];
    }
    out[i] = gain * sum;
}
