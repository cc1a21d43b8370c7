// Streams, events and graphs that do not exist, and an assertion whose error nobody checks.
// emulator only: on a GPU, such handles can crash the program
#include <assert.h>
#include <stdio.h>

__global__ void check(int value)
{
    assert(value == 0); // finding: failed-assertion
}

static void show(cudaError_t error)
{
    printf("%s\n", cudaGetErrorName(error));
}

int main()
{
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    check<<<1, 1, 0, stream>>>(1); // finding: invalid-handle
    show(cudaGetLastError());
    show(cudaStreamSynchronize((cudaStream_t)&stream)); // finding: invalid-handle

    cudaEvent_t start, stop, never_created = NULL;
    show(cudaEventRecord(never_created)); // finding: invalid-handle
    show(cudaGraphLaunch(NULL, 0));       // finding: invalid-handle

    float ms;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    check<<<1, 1>>>(0);
    cudaEventRecord(stop);
    cudaEventElapsedTime(&ms, start, stop); // finding: timer-without-wait
    cudaDeviceReset();
    show(cudaEventDestroy(start)); // finding: invalid-handle

    check<<<1, 1>>>(1);
    cudaDeviceSynchronize();
}
