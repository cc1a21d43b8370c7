// Thrust's vectors and algorithms, mixed with kernels and with memory from cudaMalloc.
#include <stdio.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

__global__ void square(int *values)
{
    values[threadIdx.x] *= values[threadIdx.x];
}

struct Product {
    template <class Pair> __device__ int operator()(Pair pair) const
    {
        return thrust::get<0>(pair) * thrust::get<1>(pair);
    }
};

static void show(const char *name, thrust::host_vector<int> values)
{
    printf("%s:", name);
    for (int value : values)
        printf(" %d", value);
    printf("\n");
}

int main()
{
    thrust::device_vector<int> keys(5), values(5, 1); // remark: on the CPU
    thrust::sequence(keys.begin(), keys.end(), -3);
    square<<<1, 5>>>(thrust::raw_pointer_cast(keys.data()));
    values[1] = keys[0] + 1;
    values[4] = 7;
    thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
    show("keys", keys);
    show("values", values);

    auto pairs = thrust::make_zip_iterator(thrust::make_tuple(keys.begin(), values.begin()));
    thrust::device_ptr<int> products = thrust::device_malloc<int>(5);
    thrust::transform(pairs, pairs + 5, products, Product());
    int *raw = products.get(), last;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    thrust::inclusive_scan(thrust::cuda::par.on(stream), raw, raw + 5, raw);
    cudaMemcpy(&last, raw + 4, sizeof last, cudaMemcpyDeviceToHost);
    printf("last %d, sum %d\n", last, thrust::reduce(thrust::device, raw, raw + 5));
    thrust::device_free(products);

    // A plain loop would stop at 16777216.
    thrust::constant_iterator<float> ones(1);
    printf("%.0f\n", thrust::reduce(thrust::device, ones, ones + 4096, 16777216.f));
}
