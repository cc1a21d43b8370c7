// Host timers around launches, with and without a wait; events; and a kernel that waits on its
// clock.
#include <chrono>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

__global__ void spin(long long cycles)
{
    long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

static double seconds()
{
    timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec + now.tv_usec / 1e6;
}

int main()
{
    // No card's clock reaches 4 GHz.
    const long long cycles = 20000000;
    const double least_s = cycles / 4e9;
    cudaEvent_t first, last;
    cudaEventCreate(&first);
    cudaEventCreate(&last);

    auto begin = std::chrono::steady_clock::now();
    cudaEventRecord(first);
    spin<<<1, 1>>>(cycles);
    cudaEventRecord(last);
    cudaEventSynchronize(last);
    std::chrono::duration<double> waited = std::chrono::steady_clock::now() - begin;
    float ms = 0;
    cudaEventElapsedTime(&ms, first, last);
    printf("events include the kernel: %d\n", ms / 1000 > least_s);
    printf("so does a timer that waits: %d\n", waited.count() > least_s);

    // This times both the call and the kernel, on purpose.
    timespec start, issued, ended;
    clock_gettime(CLOCK_MONOTONIC, &start);
    spin<<<1, 1>>>(cycles);
    clock_gettime(CLOCK_MONOTONIC, &issued); // remark: may still be doing
    cudaDeviceSynchronize();
    clock_gettime(CLOCK_MONOTONIC, &ended);
    printf("waited again: %d\n",
           ended.tv_sec - start.tv_sec + (ended.tv_nsec - start.tv_nsec) / 1e9 > least_s);

    double before = seconds();
    spin<<<1, 1>>>(cycles);
    double after = seconds(); // finding: timer-without-wait
    cudaDeviceSynchronize();
    printf("time goes on: %d\n", after >= before);
}
