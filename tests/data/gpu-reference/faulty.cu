// Kernels with one kind of fault each, and correct ones that look like them: see
// build-aux/record-hardware. Each runs as 4 blocks of 256 threads with 512 bytes of dynamic shared
// memory, on 1,000 ones, into 1,000 floats that hold nothing yet.
//
// A comment at a line's end names the finding that Inspect must have there.

#define ID (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL(name) extern "C" __global__ void name(const float *in, float *out, int n)

KERNEL(no_bounds_check)
{
    out[ID] = 1; // out-of-bounds
}

KERNEL(one_too_far)
{
    if (ID < n)
        out[ID] = in[ID + 1]; // out-of-bounds
}

KERNEL(before_the_start)
{
    if (ID < n)
        out[ID] = in[ID - 1]; // out-of-bounds
}

KERNEL(far_away)
{
    if (ID < n)
        out[ID * 1000000] = 1; // out-of-bounds
}

KERNEL(null_pointer)
{
    float *nowhere = in[0] > 2 ? out : nullptr;
    *nowhere = 1; // out-of-bounds
}

__device__ float neighbour(const float *values, int i)
{
    return values[i + 30]; // out-of-bounds
}

KERNEL(in_a_function)
{
    if (ID < n)
        out[ID] = neighbour(in, ID);
}

KERNEL(atomic_too_far)
{
    if (ID == 0)
        atomicAdd(&out[n], 1); // out-of-bounds
}

KERNEL(shared_too_small)
{
    __shared__ float tile[128];
    tile[threadIdx.x] = 1; // out-of-bounds
    __syncthreads();
    if (ID < n)
        out[ID] = tile[0];
}

KERNEL(shared_into_the_next)
{
    __shared__ float first[255], second[256];
    first[threadIdx.x] = 1; // out-of-bounds
    if (threadIdx.x > 0)
        second[threadIdx.x] = 2;
    __syncthreads();
    if (ID < n)
        out[ID] = first[0] + second[1];
}

KERNEL(dynamic_too_small)
{
    extern __shared__ float room[];
    room[threadIdx.x] = 1; // out-of-bounds
    __syncthreads();
    if (ID < n)
        out[ID] = room[0];
}

KERNEL(misaligned_load)
{
    if (ID < 200) {
        float4 four = ((const float4 *)(in + 1))[ID]; // misaligned
        out[ID] = four.x + four.y + four.z + four.w;
    }
}

KERNEL(misaligned_store)
{
    if (ID < 200)
        *(double *)&out[3 * ID] = 1; // misaligned
}

KERNEL(no_barrier)
{
    __shared__ float tile[256];
    tile[threadIdx.x] = ID;                // race
    float other = tile[255 - threadIdx.x]; // race
    if (ID < n)
        out[ID] = other;
}

KERNEL(no_second_barrier)
{
    __shared__ float tile[256];
    float sum = 0;
    for (int k = 0; k < 3; k++) {
        tile[threadIdx.x] = ID + k; // race
        __syncthreads();
        sum += tile[(threadIdx.x + 64) % 256]; // race
    }
    if (ID < n)
        out[ID] = sum;
}

KERNEL(all_write_one)
{
    __shared__ int last;
    last = threadIdx.x; // race
    __syncthreads();
    if (ID < n)
        out[ID] = last;
}

KERNEL(warp_in_step)
{
    __shared__ volatile float sums[64];
    if (threadIdx.x < 64)
        sums[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x < 32)
        for (int gap = 16; gap > 0; gap /= 2)
            sums[threadIdx.x] += sums[threadIdx.x + gap]; /* only a remark */
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

KERNEL(atomics_before_the_zero)
{
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;        // race
    atomicAdd(&count, 2); // race
    __syncthreads();
    if (ID < n)
        out[ID] = count;
}

KERNEL(neighbouring_bytes)
{
    __shared__ char flags[257];
    flags[threadIdx.x] = 1;     // race
    flags[threadIdx.x + 1] = 2; // race
    __syncthreads();
    if (ID < n)
        out[ID] = flags[threadIdx.x];
}

KERNEL(global_within_a_block)
{
    if (ID < n)
        out[ID] = ID; // race
    if (ID < 200)
        out[ID + 40] = 2; // race
}

KERNEL(global_across_blocks)
{
    if (threadIdx.x == 0)
        out[0] = blockIdx.x; // race
}

KERNEL(barrier_is_not_for_the_grid)
{
    if (ID < 512)
        out[ID] = in[ID]; // race
    __syncthreads();
    if (ID >= 512 && ID < n)
        out[ID] = out[ID - 512]; // race
}

__device__ unsigned arrived;

KERNEL(flag_without_a_fence)
{
    if (threadIdx.x > 0)
        return;
    out[blockIdx.x] = 1; // race
    if (atomicAdd(&arrived, 1) == gridDim.x - 1)
        out[9] = out[0] + out[1]; // race
}

KERNEL(adds_to_nothing)
{
    if (ID < n)
        out[ID] += in[ID]; // uninitialized
}

KERNEL(counts_from_nothing)
{
    atomicAdd(&out[ID % 4], 1); // uninitialized
}

KERNEL(half_a_tile)
{
    __shared__ float tile[256];
    if (threadIdx.x < 128)
        tile[threadIdx.x] = 1;
    __syncthreads();
    if (ID < n)
        out[ID] = tile[threadIdx.x]; // uninitialized
}

KERNEL(barrier_in_a_branch)
{
    if (threadIdx.x < 16)
        __syncthreads(); // divergent-barrier
    if (ID < n)
        out[ID] = 1;
}

KERNEL(two_barriers)
{
    if (threadIdx.x % 2)
        __syncthreads(); // divergent-barrier
    else
        __syncthreads(); // divergent-barrier
}

KERNEL(barrier_in_an_uneven_loop)
{
    for (int k = threadIdx.x; k < 300; k += 256)
        __syncthreads(); // divergent-barrier
    if (ID < n)
        out[ID] = 1;
}

KERNEL(lane_not_in_its_mask)
{
    if (threadIdx.x < 17)
        __syncwarp(0xffff); // divergent-barrier
}

// The rest have no fault.

KERNEL(right_with_syncwarp)
{
    __shared__ float sums[64];
    if (threadIdx.x < 64)
        sums[threadIdx.x] = 1;
    __syncthreads();
    for (int gap = 16; threadIdx.x < 32 && gap > 0; gap /= 2) {
        float sum = sums[threadIdx.x] + sums[threadIdx.x + gap];
        __syncwarp();
        sums[threadIdx.x] = sum;
        __syncwarp();
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

KERNEL(right_with_a_fence)
{
    __shared__ bool is_last;
    if (threadIdx.x < 8)
        out[8 * blockIdx.x + threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicAdd(&arrived, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < 32)
        out[100 + threadIdx.x] = out[threadIdx.x];
}

__device__ int lock, total;

KERNEL(right_with_a_lock)
{
    if (threadIdx.x % 64 > 3)
        return;
    while (atomicCAS(&lock, 0, 1) != 0)
        continue;
    __threadfence();
    total = total + 1;
    __threadfence();
    atomicExch(&lock, 0);
}

KERNEL(right_with_compare_and_swap)
{
    int seen = total, expected;
    do {
        expected = seen;
        seen = atomicCAS(&total, expected, max(expected, ID % 9));
    } while (seen != expected);
}

KERNEL(right_with_bytes_apart)
{
    __shared__ char flags[256];
    flags[threadIdx.x] = 1;
    if (ID < n)
        ((char *)out)[ID] = flags[threadIdx.x];
}
