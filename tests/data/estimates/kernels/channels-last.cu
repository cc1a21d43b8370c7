// Reorders pictures from NCHW to NHWC. Each thread finds its coordinates by integer division.
__global__ void channels_last(const float *in, float *out, int channels, int height, int width,
                              int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int c = i % channels;
    int x = i / channels % width;
    int y = i / channels / width % height;
    int picture = i / channels / width / height;
    out[i] = in[((picture * channels + c) * height + y) * width + x];
}
