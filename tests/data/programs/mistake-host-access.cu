// The host reads a kernel's result straight from device memory, inside the C library.
// exit: 139
#include <stdio.h>

__global__ void spell(char *text)
{
    text[threadIdx.x] = "GPU"[threadIdx.x];
}

int main()
{
    char *text;
    cudaMalloc(&text, 4);
    spell<<<1, 4>>>(text);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    fflush(stdout);
    printf("%.3s!\n", text); // finding: device-memory-on-host
}
