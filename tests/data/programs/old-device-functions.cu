// Texture and surface references, and the warp functions without a mask.
// emulator only: CUDA 13 has dropped them
// exec: --no-inspect
#include <stdio.h>

texture<int> numbers;
static texture<unsigned char, 2, cudaReadModeNormalizedFloat> picture;
surface<void, 2> canvas;

__global__ void paint()
{
    surf2Dwrite((unsigned char)(threadIdx.x * 255), canvas, threadIdx.x, 0);
}

__global__ void look()
{
    printf("%d %d, %.2f\n", tex1Dfetch(numbers, 2), tex1Dfetch(numbers, 3),
           tex2D(picture, 0.75f, 0));
}

__global__ void vote()
{
    int sum = threadIdx.x;
    for (int by = 16; by > 0; by /= 2)
        sum += __shfl_down(sum, by);        // remark: __shfl_down_sync
    int fifth = __shfl(threadIdx.x * 2, 5); // remark: __shfl_sync
    if (threadIdx.x < 8) {
        unsigned odd = __ballot(threadIdx.x % 2); // remark: __ballot_sync
        int any = __any(threadIdx.x > 7), all = __all(threadIdx.x < 8);
        if (threadIdx.x == 0)
            printf("%d %d %#x %d %d\n", sum, fifth, odd, any, all);
    }
}

int main()
{
    int primes[] = {2, 3, 5}, *memory;
    cudaMalloc(&memory, sizeof primes);
    cudaMemcpy(memory, primes, sizeof primes, cudaMemcpyHostToDevice);
    cudaBindTexture(NULL, numbers, memory); // remark: dropped texture references

    cudaArray *array;
    cudaMallocArray(&array, &picture.channelDesc, 2, 1, cudaArraySurfaceLoadStore);
    cudaBindSurfaceToArray(canvas, array); // remark: dropped surface references
    paint<<<1, 2>>>();
    cudaBindTextureToArray(picture, array);
    look<<<1, 1>>>();
    cudaDeviceSynchronize();
    picture.filterMode = cudaFilterModeLinear;
    cudaUnbindTexture(numbers);
    look<<<1, 1>>>();
    vote<<<1, 32>>>();
    cudaDeviceSynchronize();
    cudaFreeArray(array);
    cudaFree(memory);
}
