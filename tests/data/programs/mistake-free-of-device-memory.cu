// The C library's free() is given device memory.
// exit: 139
#include <stdio.h>

int main()
{
    float *device;
    cudaMalloc(&device, 1024);
    printf("before\n");
    fflush(stdout);
    free(device); // finding: invalid-free
    printf("after\n");
}
