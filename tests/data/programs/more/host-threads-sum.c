#include <cuda_runtime.h>

int sum_on_host(const int *on_device, int count)
{
    int numbers[64], sum = 0;
    cudaMemcpy(numbers, on_device, count * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < count; i++)
        sum += numbers[i];
    return sum;
}
