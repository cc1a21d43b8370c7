// Two GPUs: peer access, an event that joins them, and a fault that stays on its own GPU.
// exec: --gpus 2
// emulator only: it needs two GPUs
#include <assert.h>
#include <stdio.h>

__global__ void add(int *to, const int *from)
{
    assert(from); // remark: cudaErrorAssert
    *to += *from;
}

static void show(const char *what, cudaError_t error)
{
    printf("%s: %s\n", what, cudaGetErrorName(error));
}

int main()
{
    int count, to_peer, to_itself, *numbers[2];
    cudaGetDeviceCount(&count);
    cudaDeviceCanAccessPeer(&to_peer, 1, 0);
    cudaDeviceCanAccessPeer(&to_itself, 1, 1);
    printf("%d GPUs, peer %d, itself %d\n", count, to_peer, to_itself);

    cudaStream_t streams[2];
    for (int gpu = 0; gpu < 2; gpu++) {
        int value = 10 + gpu;
        cudaSetDevice(gpu);
        cudaStreamCreate(&streams[gpu]);
        cudaMalloc(&numbers[gpu], sizeof(int));
        cudaMemcpy(numbers[gpu], &value, sizeof value, cudaMemcpyHostToDevice);
    }
    show("enable", cudaDeviceEnablePeerAccess(0, 0));
    show("enable again", cudaDeviceEnablePeerAccess(0, 0));
    add<<<1, 1, 0, streams[0]>>>(numbers[1], numbers[0]); // remark: belongs to device 0
    show("the other GPU's stream", cudaGetLastError());

    cudaEvent_t doubled;
    cudaSetDevice(0);
    cudaEventCreate(&doubled);
    add<<<1, 1, 0, streams[0]>>>(numbers[0], numbers[0]);
    show("record in the other GPU's stream", cudaEventRecord(doubled, streams[1]));
    cudaEventRecord(doubled, streams[0]);
    cudaSetDevice(1);
    cudaStreamWaitEvent(streams[1], doubled);
    add<<<1, 1, 0, streams[1]>>>(numbers[1], numbers[0]);
    int sum;
    cudaMemcpy(&sum, numbers[1], sizeof sum, cudaMemcpyDeviceToHost);
    printf("sum %d\n", sum);
    show("disable", cudaDeviceDisablePeerAccess(0));
    show("disable again", cudaDeviceDisablePeerAccess(0));

    add<<<1, 1>>>(numbers[1], NULL);
    show("GPU 1", cudaDeviceSynchronize());
    cudaSetDevice(0);
    show("GPU 0", cudaDeviceSynchronize());
    cudaSetDevice(1);
    cudaDeviceReset();
    show("GPU 1 after a reset", cudaDeviceSynchronize());
}
