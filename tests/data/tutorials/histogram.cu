// run: --grid 4 --block 256 --arg data=i%3[3000] --arg size=3000 --arg histo=zeros[256]
// expect: histo[0:4] = 1000 1000 1000 0
__global__ void histo_kernel(unsigned char *data, long size, unsigned int *histo)
{
    __shared__ unsigned int temp[256];
    temp[threadIdx.x] = 0;
    __syncthreads();
    for (long i = threadIdx.x + blockIdx.x * blockDim.x; i < size; i += blockDim.x * gridDim.x)
        atomicAdd(&temp[data[i]], 1);
    __syncthreads();
    atomicAdd(&(histo[threadIdx.x]), temp[threadIdx.x]);
}
