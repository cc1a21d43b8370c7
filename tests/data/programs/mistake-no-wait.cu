// The host uses memory before it has waited. What it reads then differs from run to run on a GPU.
#include <stdio.h>

const int n = 3000;
volatile float sink;

__global__ void square(float *values, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] *= values[i];
}

int main()
{
    float *managed, *pinned, *device;
    cudaMallocManaged(&managed, n * sizeof(float));
    cudaMallocHost(&pinned, n * sizeof(float));
    cudaMalloc(&device, n * sizeof(float));
    for (int i = 0; i < n; i++)
        managed[i] = pinned[i] = i;

    // The first two elements keep their values.
    square<<<12, 256>>>(managed, n);
    for (int i = 0; i < n; i++)
        sink = managed[i]; // finding: unsynchronized-access
    cudaDeviceSynchronize();

    cudaStream_t stream, other;
    cudaStreamCreate(&stream);
    cudaStreamCreate(&other);
    cudaMemcpyAsync(device, pinned, n * sizeof(float), cudaMemcpyHostToDevice, stream);
    pinned[5] = 0; // finding: unsynchronized-access
    square<<<12, 256, 0, stream>>>(device, n);
    cudaMemcpyAsync(pinned, device, n * sizeof(float), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(other);
    sink = pinned[n - 1]; // finding: unsynchronized-access
    cudaStreamSynchronize(stream);

    cudaMemcpyAsync(pinned, device, n * sizeof(float), cudaMemcpyDeviceToHost, stream);
    FILE *file = fopen("/dev/null", "w");
    size_t written = fwrite(pinned, sizeof(float), n, file); // finding: unsynchronized-access
    cudaStreamSynchronize(stream);
    printf("%g %g, %zu written\n", managed[10], pinned[20], written);

    // Only the second copy is ordered after the kernel.
    cudaEvent_t done;
    cudaEventCreate(&done);
    square<<<12, 256, 0, stream>>>(device, n);
    cudaEventRecord(done, stream);
    cudaMemcpyAsync(pinned, device, 40, cudaMemcpyDefault, other); // finding: unsynchronized-access
    cudaStreamWaitEvent(other, done);
    cudaMemcpyAsync(pinned, device, 40, cudaMemcpyDefault, other);
    cudaDeviceReset();
}
