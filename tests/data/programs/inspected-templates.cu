// Correct kernels that must be traced without a false alarm: templates, overloads, structs, device
// variables, and every kind of memory. A remark from the tracer shows that a kernel was traced.
#include <stdio.h>

namespace math
{
__constant__ int factors[2];
__device__ int *table;
__device__ unsigned calls;

struct Twice {
    __device__ int operator()(int value) const
    {
        return 2 * value;
    }
};

struct Rows {
    int **rows;
    size_t count;
};

// The lanes of one warp share volatile data, which is what the tracer remarks on.
__device__ int next_lane(int value)
{
    __shared__ volatile int values[32];
    values[threadIdx.x] = value;
    return threadIdx.x == 0 ? value + 0 * values[1] : value;
}

template <class F, int OFFSET> __global__ void apply(int *values, F f) // remark: in lockstep
{
    values[threadIdx.x] = f(next_lane(values[threadIdx.x])) + OFFSET;
}

template <class T> __global__ void scale(T *values, size_t count) // remark: in lockstep
{
    if (threadIdx.x < count)
        values[threadIdx.x] *= next_lane(factors[1]);
}

template <class T> __global__ void scale(Rows rows, T factor) // remark: in lockstep
{
    for (size_t row = 0; row < rows.count; row++)
        rows.rows[row][threadIdx.x] *= factor;
    next_lane(0);
}
} // namespace math

namespace
{
__global__ void look_up(int *values) // remark: in lockstep
{
    int *copy = (int *)malloc(sizeof(int));
    *copy = math::table[math::factors[0] + threadIdx.x];
    values[threadIdx.x] += math::next_lane(*copy);
    free(copy);
    atomicAdd(&math::calls, 1);
}

__global__ void look_up(float *sum)
{
    atomicAdd(sum, math::table[threadIdx.x]);
}
} // namespace

int main()
{
    int *pinned, *table, **rows, factors[2] = {32, 3}, host[64];
    float *sum;
    cudaMallocHost(&pinned, 32 * sizeof(int));
    cudaMallocManaged(&sum, sizeof *sum);
    cudaMalloc(&table, sizeof host);
    cudaMalloc(&rows, sizeof table);
    for (int i = 0; i < 64; i++)
        host[i] = pinned[i % 32] = i;
    *sum = 0;
    cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(rows, &table, sizeof table, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(math::factors, factors, sizeof factors);
    cudaMemcpyToSymbol(math::table, &table, sizeof table);

    math::apply<math::Twice, -1><<<1, 32>>>(pinned, math::Twice());
    math::scale<<<1, 32>>>(pinned, 32);
    math::scale<<<1, 32>>>(math::Rows{rows, 1}, 2);
    look_up<<<1, 32>>>(pinned);
    look_up<<<1, 32>>>(sum);
    unsigned calls = 0;
    cudaMemcpyFromSymbol(&calls, math::calls, sizeof calls);
    cudaDeviceSynchronize();
    printf("%d %d %g %u\n", pinned[0], pinned[31], *sum, calls);
    cudaFreeHost(pinned);
    cudaFree(sum);
    cudaFree(table);
    cudaFree(rows);
}
