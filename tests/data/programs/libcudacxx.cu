// libcu++'s atomics, barriers and pipelines, the primitives for asynchronous copies, and inline PTX
// that reads special registers.
// exec: --no-inspect
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/limits>
#include <cuda_pipeline.h>
#include <stdio.h>

namespace cg = cooperative_groups;

__device__ cuda::atomic<int, cuda::thread_scope_device> count, flag;

// The first warp waits for a value from the last.
__global__ void atomics(float *most)
{
    count.fetch_add(2, cuda::memory_order_relaxed);
    cuda::atomic_ref<float, cuda::thread_scope_device>(*most).fetch_max(threadIdx.x / 2.0f);
    __syncthreads();
    if (threadIdx.x == 63)
        flag.store(7, cuda::std::memory_order_release);
    while (threadIdx.x == 0 && flag.load(cuda::memory_order_acquire) == 0) {
    }
    if (threadIdx.x == 0)
        printf("atomics: %d %d %g\n", count.load(), ++flag, *most);
}

__global__ void barriers(const int *numbers)
{
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int room[64];
    cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x == 0)
        init(&barrier, block.size());
    block.sync();
    cuda::memcpy_async(block, room, numbers, sizeof room, barrier);
    barrier.arrive_and_wait();
    int opposite = room[63 - threadIdx.x];
    auto token = barrier.arrive();
    barrier.wait(cuda::std::move(token));
    room[threadIdx.x] = opposite + 100;
    if (threadIdx.x > 0)
        return barrier.arrive_and_drop();
    barrier.arrive_and_wait();
    barrier.arrive_and_wait();
    printf("barrier: %d %d\n", room[0], room[63]);
}

// Adds up four batches, of which two at a time are in shared memory.
__global__ void pipeline(const int *numbers)
{
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int room[2][64];
    cg::thread_block block = cg::this_thread_block();
    auto stages = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int used = 0, fetched = 0; used < 4; used++) {
        for (; fetched < 4 && fetched < used + 2; fetched++) {
            stages.producer_acquire();
            cuda::memcpy_async(block, room[fetched % 2], &numbers[64 * fetched], sizeof room[0],
                               stages);
            stages.producer_commit();
        }
        stages.consumer_wait();
        sum += room[used % 2][63 - threadIdx.x];
        stages.consumer_release();
    }
    if (threadIdx.x == 0)
        printf("pipeline: %d\n", sum);
}

__global__ void primitives(const int *numbers)
{
    __shared__ int4 four;
    __pipeline_memcpy_async(&four, &numbers[4], sizeof four, sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cuda::std::array<int, 2> ends = {four.z, four.w};
    printf("primitives: %d %d, %d\n", ends[0], ends[1], cuda::std::numeric_limits<short>::max());
}

__global__ void registers()
{
    unsigned lane, lower, y, sm, sms;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm volatile("mov.u32 %0, %%lanemask_lt;" : "=r"(lower));
    asm("mov.u32 %0, %tid.y;" : "=r"(y));
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    asm volatile("mov.u32 %0, %%nsmid;" : "=r"(sms));
    asm volatile("bar.sync 0;" ::: "memory");
    if (threadIdx.x == 4 && threadIdx.y == 2)
        printf("registers: %u %#x %u %d\n", lane, lower, y, sm < sms);
}

__global__ void instructions(int *numbers)
{
    unsigned field, loaded;
    float power, root;
    asm("add.s32 %0, %1, 16;\n\tbfe.u32 %0, %0, 4, 8;" : "=r"(field) : "r"(0xabbd));
    asm("ex2.approx.f32 %0, %1;" : "=f"(power) : "f"(3.0f));
    asm("rsqrt.approx.f32 %0, %1;" : "=f"(root) : "f"(16.0f));
    asm volatile("st.global.cs.u32 [%0], %1;" ::"l"(numbers + 1), "r"(field + 1) : "memory");
    asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(loaded) : "l"(numbers + 1) : "memory");
    printf("instructions: %#x %.2f %.2f %#x\n", field, power, root, loaded);
}

int main()
{
    int *numbers;
    cudaMallocManaged(&numbers, 256 * sizeof(int));
    for (int i = 0; i < 256; i++)
        numbers[i] = i;
    barriers<<<1, 64>>>(numbers);
    pipeline<<<cuda::ceil_div(50, 64), cuda::round_up(50, 32)>>>(numbers);
    primitives<<<1, 1>>>(numbers);
    atomics<<<1, 64>>>((float *)numbers);
    registers<<<1, dim3(16, 4)>>>();
    instructions<<<1, 1>>>(numbers);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(numbers);
}
