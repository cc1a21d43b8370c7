// One kernel for each part of CUDA C that the emulator provides.
// test-emulator.c knows what each must write.

#define KERNEL(name) extern "C" __global__ void name(int *out)
#define ALL 0xffffffffU

__device__ int thread_in_block()
{
    return threadIdx.x +
           blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ int thread_in_grid()
{
    int block =
        blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    return block * blockDim.x * blockDim.y * blockDim.z +
           thread_in_block();
}

KERNEL(indices)
{
    out[thread_in_grid()] = thread_in_grid();
}

KERNEL(indices_after_barrier)
{
    int before = thread_in_grid();
    __syncthreads();
    out[before] = thread_in_grid();
}

KERNEL(static_shared)
{
    __shared__ int values[100];
    values[threadIdx.x] = thread_in_grid();
    __syncthreads();
    out[thread_in_grid()] = values[99 - threadIdx.x];
}

extern __shared__ int dynamic_ints[];

// Both names stand for the same memory.
KERNEL(dynamic_shared)
{
    extern __shared__ unsigned dynamic_words[];
    dynamic_ints[160 * threadIdx.x] = thread_in_grid();
    __syncthreads();
    out[thread_in_grid()] = dynamic_words[160 * (99 - threadIdx.x)];
}

KERNEL(barrier_votes)
{
    int t = threadIdx.x;
    int count = __syncthreads_count(t % 3 == 0);
    int votes = 2 * !!__syncthreads_or(t == 99);
    votes += !!__syncthreads_and(t < 99);
    votes += 4 * !!__syncthreads_and(t < 100);
    out[t] = 10 * count + votes;
}

KERNEL(early_return)
{
    __shared__ int values[40];
    int t = threadIdx.x;
    out[t] = -1;
    if (t >= 40)
        return;
    values[t] = t;
    __syncthreads();
    out[t] = values[39 - t];
}

KERNEL(shuffles)
{
    int t = thread_in_block();
    out[4 * t] = __shfl_sync(ALL, t, 11, 8);
    out[4 * t + 1] = __shfl_up_sync(ALL, t, 3, 16);
    out[4 * t + 2] = __shfl_down_sync(ALL, 0.5 * t, 5) * 2;
    out[4 * t + 3] = __shfl_xor_sync(ALL, (float)t, 9);
}

// The two halves of the warp take different branches.
KERNEL(partial_masks)
{
    int t = threadIdx.x, sum = t;
    if (t < 16) {
        for (int step = 8; step > 0; step /= 2)
            sum += __shfl_xor_sync(0x0000ffff, sum, step);
    } else {
        sum = __ballot_sync(0xffff0000, t % 2) >> 16;
    }
    __syncwarp();
    out[t] = sum;
}

KERNEL(votes)
{
    int t = threadIdx.x;
    unsigned present = t < 32 ? ALL : 0xff;
    out[4 * t] = __ballot_sync(present, t % 4 == 0);
    out[4 * t + 1] = !!__any_sync(present, t == 35);
    out[4 * t + 2] = !!__all_sync(present, t < 32);
    __syncwarp(present);
    out[4 * t + 3] = __activemask();
}

KERNEL(atomics)
{
    __shared__ float sum;
    int t = thread_in_grid();
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, 0.5f);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(&out[0], (int)sum);

    atomicSub(&out[1], 2);
    atomicMax(&out[2], t);
    atomicMin(&out[3], -t);
    atomicOr(&out[4], 1 << t % 20);
    atomicXor(&out[5], t < 3 ? t + 1 : 0);
    atomicInc((unsigned *)&out[6], 6);
    for (int seen = -1, old = 0; old != seen;) {
        seen = old;
        old = atomicCAS(&out[7], seen, seen + 3);
    }
}

// The first warp waits for a flag that only the second sets.
KERNEL(spin_on_flag)
{
    __shared__ int flag;
    if (threadIdx.x == 0)
        flag = 0;
    __syncthreads();
    if (threadIdx.x == 63)
        atomicExch(&flag, 7);
    for (int turn = 0; threadIdx.x < 32 && turn < 1000000; turn++)
        if ((out[threadIdx.x] = atomicAdd(&flag, 0)) != 0)
            break;
}

KERNEL(vectors)
{
    int t = threadIdx.x;
    float2 pair = make_float2(t, 2 * t);
    uchar4 bytes = make_uchar4(1, 2, 3, 4);
    int layout = sizeof(float3) + alignof(float4) + alignof(double2) +
                 alignof(short4) + sizeof(bytes);
    ((int4 *)out)[t] = make_int4(pair.x, pair.y, bytes.w, layout);
}

// `one` is 1, but the compilers cannot know it.
KERNEL(maths)
{
    float one = blockDim.x;
    float sine, cosine;
    sincosf(0.5f * one, &sine, &cosine);
    out[0] = lrintf(1000 * sine);
    out[1] = lrintf(1000 * cosine);
    out[2] = lrint(1000 * exp(double(one)));
    out[3] = lrintf(1000 * rsqrtf(16 * one));
    out[4] = lrintf(powf(-2 * one, 5));
    out[5] = lrintf(1000 * __logf(10 * one));
    out[6] = min(3, 7U) + max(-2.5f * one, -4.0f) * 2 + abs(-10);
    out[7] = __popc(0xf0f0 * one) + __clz(one) + __ffs(8 * one);
    out[8] = __brev(one) >> 24;
    out[9] = __float_as_int(one) >> 23;
    out[10] = sizeof(sin(one)) + 10 * sizeof(sqrt(2.0));
    out[11] = isnan(sqrtf(-one)) + 2 * isinf(1 / (one - 1));
}
