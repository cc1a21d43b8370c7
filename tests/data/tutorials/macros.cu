// run: --kernel multiply_kernel --define STEPS=3 --grid 1 --block 4 --arg a=iota[4]
// expect: a = 0 8 16 24
#ifndef STEPS
#define STEPS 1
#endif
#define HD __host__ __device__

HD inline int two()
{
#ifdef __CUDA_ARCH__
    return 2;
#else
    return std::atoi("5");
#endif
}

#define DEFINE_KERNEL(name, op)                                                                    \
    __global__ void name##_kernel(int *a)                                                          \
    {                                                                                              \
        repeat(a[threadIdx.x], [](int x) { return x op two(); });                                  \
    }

template <class Step> __device__ void repeat(int &x, Step step)
{
#pragma unroll STEPS
    for (int k = 0; k < STEPS; k++)
        x = step(x);
}

DEFINE_KERNEL(add, +)
DEFINE_KERNEL(multiply, *)
