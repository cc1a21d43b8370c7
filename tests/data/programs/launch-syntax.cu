// The ways in which kernels are declared and launched.
#include <stdio.h>

// Host code may declare this name again.
const dim3 blockDim(4);
__device__ int result[4];

namespace shapes
{
template <class T, int factor = 2> __global__ void scale(T value)
{
    result[threadIdx.x] = int(value * factor) + threadIdx.x;
}
template <> __global__ void scale<char, 2>(char value)
{
    result[threadIdx.x] = -value;
}
} // namespace shapes

__global__ void overloaded(int value, float *)
{
    result[threadIdx.x] = value;
}
__global__ void overloaded(double value, const int *pointer = NULL)
{
    result[threadIdx.x] = int(10 * value) + (pointer == NULL);
}

// Each thread has its own copy of a parameter.
static __global__ void __launch_bounds__(64) count_down(int n)
{
    n -= threadIdx.x;
    result[threadIdx.x] = n;
    return;
}

__global__ void by_reference(int &counter, const int &step)
{
    result[threadIdx.x] = step;
    atomicAdd(&counter, step);
}

// A kernel's threads get a parameter's bytes. They do not run its constructor or destructor.
struct Counted {
    int value = 3;
    Counted() = default;
    __host__ __device__ Counted(const Counted &other) : value(other.value)
    {
#ifdef __CUDA_ARCH__
        value = -100;
#endif
    }
};
__global__ void by_value(Counted counted)
{
    counted.value += threadIdx.x;
    result[threadIdx.x] = counted.value;
}

// A kernel's own variables hide these.
int step, offset;
__global__ void hide(int2 pair)
{
    auto [offset, count] = pair;
    result[threadIdx.x] = offset;
    for (int i = 0, step = 2; i < count; i++)
        result[threadIdx.x] += step;
}

template <class... Values> __global__ void add_all(Values... values)
{
    result[threadIdx.x] = (values + ...);
}

extern __shared__ int everywhere[];
template <class T> __global__ void reverse(void)
{
    extern __shared__ __align__(16) unsigned char bytes[];
    __shared__ T first, second[2];
    ((T *)bytes)[threadIdx.x] = 10 * threadIdx.x;
    if (threadIdx.x == 0)
        first = second[1] = sizeof __func__[0] + (__func__[0] == 'r');
    __syncthreads();
    result[threadIdx.x] = everywhere[3 - threadIdx.x] + first + second[1];
}

struct Doubler {
    int offset;
    __device__ Doubler(int start, int) : offset{start}
    {
    }
    __host__ __device__ Doubler() : offset(1)
    {
    }
    __device__ __forceinline__ int operator()(int x) const
    {
        return 2 * x + offset;
    }
};
template <class F> __global__ void apply(F function)
{
    result[threadIdx.x] = function(threadIdx.x);
}

static void show(const char *what)
{
    int values[4];
    cudaMemcpyFromSymbol(values, result, sizeof values);
    printf("%s: %d %d %d %d\n", what, values[0], values[1], values[2], values[3]);
}

int main()
{
    int calls = 0;
    shapes::scale<<<1, blockDim>>>(1.5f);
    show("deduced");
    // clang-format off
    ::shapes::scale<int, 3> << <1, 8 >> 1>> > (++calls);
    // clang-format on
    show("explicit");
    shapes::scale<<<1, 4>>>('A');
    show("specialised");
    if (calls == 1)
        overloaded<<<1, 4>>>(7, NULL);
    else
        overloaded<<<1, 4>>>(8, NULL);
    show("int");
    overloaded<<<1, 4>>>(2.5);
    show("double");
    void (*kernels[])(int) = {count_down, shapes::scale<int>};
    kernels[0]<<<1, 4>>>(9);
    show("pointer");
    (*kernels[1])<<<dim3(1), dim3(4, 1), 0, 0>>>(9);
    show("pointer");
    int *managed;
    cudaMallocManaged(&managed, 2 * sizeof(int));
    managed[0] = 1, managed[1] = 5;
    by_reference<<<1, 4>>>(managed[0], managed[1]);
    show("reference");
    printf("counter: %d\n", managed[0]);
    cudaFree(managed);
    by_value<<<1, 4>>>(Counted());
    show("class");
    add_all<<<1, 4>>>(1, 2L, 'a');
    show("pack");
    reverse<int><<<1, 4, 4 * sizeof(int)>>>();
    show("shared");
    apply<<<1, 4>>>(Doubler());
    show("functor");
    apply<<<1, 4>>>([=] __device__(int x) { return x * x + calls; });
    show("lambda");
    hide<<<1, 4>>>(make_int2(1, 3));
    show("hidden");
}
