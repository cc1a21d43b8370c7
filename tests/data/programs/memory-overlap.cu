// Host code that is right to use memory while work is pending. None of it may get a finding.
#include <fstream>
#include <stdio.h>

const int n = 5000; // half of it is not a whole number of pages

__global__ void twice(const int *in, int *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = 2 * in[i];
}

__global__ void set_even(int *values)
{
    values[2 * (blockIdx.x * blockDim.x + threadIdx.x)] = -1;
}

__global__ void set_flag(volatile int *flag)
{
    *flag = 42;
}

__global__ void ignore(const int *unused, int *out)
{
    *out = unused != NULL;
}

__global__ void swap(int **pointers)
{
    int *first = pointers[0];
    pointers[0] = pointers[1];
    pointers[1] = first;
}

static void print_first(void *values)
{
    printf("in a host function: %d\n", ((int *)values)[1]);
}

int main()
{
    int *in, *out, *pinned, *device, *flag;
    cudaMallocManaged(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    cudaMallocHost(&pinned, n * sizeof(int));
    cudaMalloc(&device, n * sizeof(int));
    cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
    for (int i = 0; i < n; i++)
        in[i] = out[i] = pinned[i] = i;

    twice<<<10, 256>>>(in, out, n / 2);
    // The stream's write is a system call on memory beside the kernel's.
    std::ofstream sink("/dev/null");
    sink.write((char *)(out + n / 2), n / 2 * sizeof(int)).flush();
    out[n - 1] = 7;
    printf("input %d, other half %d, written %d\n", in[1], out[n / 2], sink.good());
    cudaDeviceSynchronize();

    set_even<<<10, 250>>>(in);
    long odd = 0;
    for (int i = 1; i < n; i += 2)
        odd += ((volatile int *)in)[i];
    printf("odd elements: %ld\n", odd);
    cudaDeviceSynchronize();

    cudaStream_t stream;
    cudaEvent_t copied;
    cudaStreamCreate(&stream);
    cudaEventCreate(&copied);
    cudaMemcpyAsync(device, pinned, n / 2 * sizeof(int), cudaMemcpyHostToDevice, stream);
    pinned[n / 2] = pinned[3];
    twice<<<10, 256, 0, stream>>>(device, device, n / 2);
    cudaMemcpyAsync(pinned, device, n / 2 * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(stream, print_first, pinned);
    cudaEventRecord(copied, stream);
    cudaEventSynchronize(copied);
    printf("after the event: %d %d\n", pinned[n / 2 - 1], pinned[n / 2]);

    *flag = 0;
    set_flag<<<1, 1>>>(flag);
    while (*(volatile int *)flag == 0)
        continue;
    printf("polled: %d\n", *flag);

    int on_the_stack = 0;
    ignore<<<1, 1>>>(&on_the_stack, out);
    cudaError_t error = cudaDeviceSynchronize();
    printf("unused host pointer: %d, %s\n", *out, cudaGetErrorName(error));

    int **pointers;
    cudaMallocManaged(&pointers, 2 * sizeof(int *));
    pointers[0] = new int[1]{1};
    pointers[1] = new int[1]{2};
    swap<<<1, 1>>>(pointers);
    cudaDeviceSynchronize();
    printf("host pointers that a kernel only moved: %d %d\n", *pointers[0], *pointers[1]);
    delete[] pointers[0];
    delete[] pointers[1];
    cudaDeviceReset();
}
