// Each way of waiting makes the right work complete: reading a result early would be a finding.
#include <stdio.h>

__global__ void append(int *number, int digit)
{
    *number = *number * 10 + digit;
}

static int *number, *result;

static void append_and_fetch(cudaStream_t stream, int digit)
{
    append<<<1, 1, 0, stream>>>(number, digit);
    cudaMemcpyAsync(result, number, sizeof(int), cudaMemcpyDeviceToHost, stream);
}

static void CUDART_CB host_function(void *label)
{
    printf("%s: %d\n", (const char *)label, *result);
}

static void CUDART_CB callback(cudaStream_t, cudaError_t status, void *label)
{
    printf("%s: %d, %s\n", (const char *)label, *result, cudaGetErrorName(status));
}

int main()
{
    cudaMalloc(&number, sizeof(int));
    cudaMallocHost(&result, sizeof(int));
    cudaMemset(number, 0, sizeof(int));

    int least, greatest, priority;
    unsigned flags;
    cudaStream_t blocking, independent;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    cudaStreamCreate(&blocking);
    cudaStreamCreateWithPriority(&independent, cudaStreamNonBlocking, -100);
    cudaStreamGetPriority(independent, &priority);
    cudaStreamGetFlags(independent, &flags);
    printf("least %d, is clamped %d, flags %u\n", least, priority == greatest, flags);

    cudaEvent_t start, stop, untimed;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    float ms = -1;
    printf("not recorded: %s\n", cudaGetErrorName(cudaEventElapsedTime(&ms, start, stop)));

    cudaEventRecord(start);
    append_and_fetch(blocking, 1);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    printf("the default stream waits for a blocking one: %d\n", *result);
    cudaEventElapsedTime(&ms, start, stop);
    printf("takes time: %d\n", ms > 0);

    append_and_fetch(blocking, 2);
    cudaEventRecord(untimed, blocking);
    cudaStreamWaitEvent(independent, untimed);
    cudaStreamSynchronize(independent);
    printf("a stream waits for an event: %d\n", *result);
    printf("no timing: %s\n", cudaGetErrorName(cudaEventElapsedTime(&ms, start, untimed)));

    append_and_fetch(independent, 3);
    while (cudaStreamQuery(independent) == cudaErrorNotReady)
        continue;
    printf("cudaStreamQuery: %d\n", *result);

    append_and_fetch(cudaStreamPerThread, 4);
    cudaEventRecord(untimed, cudaStreamPerThread);
    while (cudaEventQuery(untimed) == cudaErrorNotReady)
        continue;
    printf("cudaEventQuery: %d\n", *result);

    append_and_fetch(independent, 5);
    cudaLaunchHostFunc(independent, host_function, (void *)"host function");
    append_and_fetch(independent, 6);
    cudaStreamAddCallback(independent, callback, (void *)"callback", 0);
    append_and_fetch(independent, 7);
    cudaStreamDestroy(independent);
    cudaDeviceSynchronize();
    printf("a destroyed stream finishes its work: %d\n", *result);
    cudaFree(number);
    cudaFreeHost(result);
}
