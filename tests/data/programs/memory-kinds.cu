// Pinned, mapped, registered, managed and pooled memory, and what the runtime says of each.
#include <stdio.h>

__global__ void scale(int *values, int factor)
{
    values[threadIdx.x] *= factor;
}

static void describe(const char *label, int *pointer)
{
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, pointer);
    printf("%s: type %d, device pointer %d\n", label, attributes.type,
           attributes.devicePointer != NULL);
}

static void use(const char *label, int *host, int *device)
{
    host[0] = 2;
    host[1] = 3;
    scale<<<1, 2>>>(device, 7);
    cudaDeviceSynchronize();
    printf("%d %d, ", host[0], host[1]);
    describe(label, host);
}

static void pool()
{
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t pool;
    cudaMemPoolCreate(&pool, &properties);
    int *a, *b, host[2] = {4, 5};
    cudaMallocAsync(&a, sizeof host, stream);
    cudaMallocFromPoolAsync(&b, 4096, pool, stream);
    cudaMemcpyAsync(a, host, sizeof host, cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(b, a, sizeof host, cudaMemcpyDeviceToDevice, stream);
    scale<<<1, 2, 0, stream>>>(b, 3);
    cudaMemcpyAsync(host, b, sizeof host, cudaMemcpyDeviceToHost, stream);
    cudaFreeAsync(a, stream);
    cudaFreeAsync(b, stream);
    cudaStreamSynchronize(stream);
    unsigned long long now, most;
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &now);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most);
    printf("%d %d, pool: %llu now, %llu at most\n", host[0], host[1], now, most);
    cudaMemPoolDestroy(pool);
    cudaStreamDestroy(stream);
}

int main()
{
    int *mapped, *managed, *device, *alias, *plain = (int *)malloc(4096);
    cudaHostAlloc(&mapped, 8, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&alias, mapped, 0);
    use("mapped", mapped, alias);

    describe("plain", plain);
    cudaHostRegister(plain, 4096, cudaHostRegisterMapped);
    printf("again: %s\n", cudaGetErrorName(cudaHostRegister(plain, 4096, 0)));
    cudaHostGetDevicePointer(&alias, plain, 0);
    use("registered", plain, alias);
    cudaHostUnregister(plain);
    printf("again: %s\n", cudaGetErrorName(cudaHostUnregister(plain)));

    cudaMallocManaged(&managed, 8);
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    printf("advice: %s\n",
           cudaGetErrorName(cudaMemAdvise(managed, 8, cudaMemAdviseSetAccessedBy, gpu)));
    printf("prefetch: %s\n", cudaGetErrorName(cudaMemPrefetchAsync(managed, 8, gpu, 0)));
    cudaDeviceSynchronize();
    use("managed", managed, managed);

    size_t before, after, total;
    cudaMemGetInfo(&before, &total);
    cudaMalloc(&device, 256 << 20); // remark: of memory still allocated
    cudaMemGetInfo(&after, &total);
    printf("less is free: %d, ", after < before);
    describe("device", device + 5);
    cudaError_t error = cudaMalloc(&alias, 2 * total); // remark: cudaErrorMemoryAllocation
    printf("too much: %s\n", cudaGetErrorName(error));
    pool();

    printf("null: %s\n", cudaGetErrorName(cudaFree(NULL)));
    cudaFreeHost(mapped);
    cudaFree(managed);
    free(plain);
}
