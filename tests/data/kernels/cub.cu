// CUB's algorithms, as yardsticks for the benchmark alone. Each
// queues its work on the default stream and gives CUDA's error.
// With no `work` area, it only says how large that must be.
#include <cub/cub.cuh>

extern "C" int cub_reduce(void *work, size_t *bytes, const float *a,
                          float *out, int n)
{
    return cub::DeviceReduce::Sum(work, *bytes, a, out, n);
}

extern "C" int cub_scan(void *work, size_t *bytes, const float *a,
                        float *out, int n)
{
    return cub::DeviceScan::InclusiveSum(work, *bytes, a, out, n);
}

extern "C" int cub_histogram(void *work, size_t *bytes,
                             const unsigned char *a, int *out, int n)
{
    return cub::DeviceHistogram::HistogramEven(work, *bytes, a, out,
                                               257, 0, 256, n);
}
