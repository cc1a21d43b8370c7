// Host threads share the GPU, and each has its own last error. C and C++ sources use the API too.
// exec: more/host-threads-sum.c more/host-threads-vectors.cpp
#include <pthread.h>
#include <stdio.h>

extern "C" int sum_on_host(const int *on_device, int count);
void print_vectors();

__global__ void add(int *numbers, int value)
{
    numbers[threadIdx.x] += value;
}

struct Task {
    int value, sum;
    cudaError_t error;
};

static void *work(void *data)
{
    Task *task = (Task *)data;
    if (task->value == 2)
        cudaSetDevice(-1); // remark: cudaErrorInvalidDevice
    int *numbers;
    cudaMalloc(&numbers, 8 * sizeof(int));
    cudaMemsetAsync(numbers, 0, 8 * sizeof(int), cudaStreamPerThread);
    for (int i = 0; i < 100; i++)
        add<<<1, 8, 0, cudaStreamPerThread>>>(numbers, task->value);
    task->sum = sum_on_host(numbers, 8);
    cudaFree(numbers);
    task->error = cudaGetLastError();
    return NULL;
}

int main()
{
    Task tasks[] = {{1}, {2}, {3}, {4}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, &tasks[i]);
#pragma omp parallel for num_threads(2)
    for (int i = 2; i < 4; i++)
        work(&tasks[i]);
    for (pthread_t thread : threads)
        pthread_join(thread, NULL);
    for (const Task &task : tasks)
        printf("%d %s\n", task.sum, cudaGetErrorName(task.error));
    print_vectors();
}
