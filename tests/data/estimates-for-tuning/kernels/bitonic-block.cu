__global__ void sort(const float *in, float *out)
{
    __shared__ float v[1024];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int t = threadIdx.x;
    v[t] = in[i];
    __syncthreads();
    for (int k = 2; k <= blockDim.x; k *= 2)
        for (int j = k / 2; j > 0; j /= 2) {
            int other = t ^ j;
            if (other > t && (v[t] > v[other]) == ((t & k) == 0)) {
                float kept = v[t];
                v[t] = v[other];
                v[other] = kept;
            }
            __syncthreads();
        }
    out[i] = v[t];
}
