// A program that checks nothing, and ends without waiting for its last kernel.
// emulator only: on a GPU, the last kernel's output may or may not appear
#include <stdio.h>

__global__ void greet(int number)
{
    printf("kernel %d\n", number);
}

int main()
{
    greet<<<1, 4096>>>(1);        // finding: unchecked-launch
    greet<<<100 / 256, 256>>>(2); // finding: unchecked-launch

    cudaStream_t independent;
    cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
    greet<<<1, 1>>>(3);
    greet<<<1, 1, 0, independent>>>(4); // finding: lost-output
    cudaStreamSynchronize(0);
    printf("host\n");
}
