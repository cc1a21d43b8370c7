// Kernels whose counts are held to Nsight Compute's: see build-aux/record-hardware. Each runs as 2
// blocks of 64 threads, on 65,536 floats that count up from 0.

#define ID (blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL(name) extern "C" __global__ void name(const float *in, float *out)

struct Three {
    float x, y, z;
};
struct Doubles {
    double x, y;
};
struct __align__(16) Eight
{
    float4 low, high;
};

KERNEL(coalesced)
{
    out[ID] = in[ID];
}
KERNEL(shifted)
{
    out[ID + 3] = in[ID + 1];
}
KERNEL(stride_2)
{
    out[ID] = in[2 * ID];
}
KERNEL(stride_33)
{
    out[33 * ID] = in[ID];
}
KERNEL(broadcast)
{
    out[ID] = in[ID / 16 * 100];
}
KERNEL(gather)
{
    out[ID] = in[(int)in[ID] * (int)ID * 7 % 1000];
}
KERNEL(bytes)
{
    ((char *)out)[3 * ID] = ((const char *)in)[ID];
}
KERNEL(shorts)
{
    ((short *)out)[ID + 1] = ((const short *)in)[5 * ID];
}
KERNEL(doubles)
{
    ((double *)out)[ID + 1] = ((const double *)in)[3 * ID];
}
KERNEL(vectors)
{
    ((float4 *)out)[ID + 1] = ((const float4 *)in)[2 * ID];
}
KERNEL(vector_broadcast)
{
    ((float4 *)out)[ID] = ((const float4 *)in)[ID % 2];
}
KERNEL(made_vector)
{
    ((float2 *)out)[ID] = make_float2(in[ID], 1);
}
KERNEL(struct_of_three)
{
    ((Three *)out)[ID] = ((const Three *)in)[ID];
}
KERNEL(struct_of_doubles)
{
    ((Doubles *)out)[ID] = ((const Doubles *)in)[ID];
}
KERNEL(aligned_struct)
{
    ((Eight *)out)[ID] = ((const Eight *)in)[ID];
}
KERNEL(one_member)
{
    out[ID] = ((const Three *)in)[ID].y;
}

KERNEL(members_merged)
{
    const float4 *vectors = (const float4 *)in;
    out[ID] = vectors[ID].x + vectors[ID].y + vectors[ID].z + vectors[ID].w;
}

KERNEL(loaded_twice)
{
    out[ID] = in[ID] * in[ID];
}

KERNEL(branch)
{
    if (ID % 3 == 0)
        out[ID] = in[9 * ID];
}

KERNEL(branch_and_join)
{
    float value = 0;
    if (ID % 2)
        value = in[ID + 4096];
    out[ID] = value + in[ID];
}

KERNEL(early_return)
{
    if (ID % 32 >= 5 + ID / 32)
        return;
    out[ID] = in[4 * ID];
}

KERNEL(uneven_loop)
{
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < ID % 7; k++)
        sum += in[128 * k + ID];
    out[ID] = sum;
}

KERNEL(branch_in_loop)
{
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < 32; k++)
        if (k >= ID % 32)
            sum += in[128 * k + ID];
    out[ID] = sum;
}

KERNEL(unrolled_loop)
{
    float sum = 0;
    for (int k = ID % 32; k < 64; k++)
        sum += in[32 * (k - ID % 32) + ID];
    out[ID] = sum;
}

__device__ __noinline__ float fetch(const float *from, int index)
{
    return from[index];
}

KERNEL(calls)
{
    float value = ID % 4 ? 0 : fetch(in, 8 * ID);
    out[ID] = value + fetch(in, ID);
}

KERNEL(atomics)
{
    atomicAdd(&out[ID % 32 * 4], in[ID]);
}
KERNEL(atomics_some_alike)
{
    atomicAdd(&out[ID * ID % 23], in[ID]);
}
KERNEL(atomics_at_one_address)
{
    atomicAdd(&out[0], in[ID]);
}

// Each thread fills elements side by side, and then reads the one that `index` gives.
template <class T> __device__ void through_shared(const float *in, float *out, int index)
{
    __shared__ T held[1024];
    for (int k = 0; k < 1024; k += 64)
        held[k + threadIdx.x] = ((const T *)in)[k + threadIdx.x];
    __syncthreads();
    if (index >= 0)
        ((T *)out)[ID] = held[index];
}

#define LANE (int)(threadIdx.x % 32)
KERNEL(banks_clear)
{
    through_shared<float>(in, out, 63 - threadIdx.x);
}
KERNEL(banks_2_way)
{
    through_shared<float>(in, out, 2 * LANE);
}
KERNEL(banks_32_way)
{
    through_shared<float>(in, out, 32 * LANE);
}
KERNEL(banks_broadcast)
{
    through_shared<float>(in, out, LANE / 8 * 32);
}
KERNEL(banks_scattered)
{
    through_shared<float>(in, out, LANE * LANE * 5 % 1024);
}
KERNEL(banks_in_a_branch)
{
    through_shared<float>(in, out, LANE % 5 ? -1 : 16 * LANE);
}
KERNEL(banks_bytes)
{
    through_shared<char>(in, out, 9 * LANE);
}
KERNEL(banks_8_bytes)
{
    through_shared<float2>(in, out, 31 - LANE);
}
KERNEL(banks_8_bytes_2_way)
{
    through_shared<float2>(in, out, 2 * LANE);
}
KERNEL(banks_8_bytes_in_pairs)
{
    through_shared<float2>(in, out, LANE / 2);
}
KERNEL(banks_8_bytes_halves_alike)
{
    through_shared<float2>(in, out, LANE % 16);
}
KERNEL(banks_8_bytes_half_a_warp)
{
    through_shared<float2>(in, out, LANE < 16 ? LANE : -1);
}
KERNEL(banks_16_bytes)
{
    through_shared<float4>(in, out, 31 - LANE);
}
KERNEL(banks_16_bytes_2_way)
{
    through_shared<float4>(in, out, 2 * LANE);
}
KERNEL(banks_16_bytes_broadcast)
{
    through_shared<float4>(in, out, threadIdx.x / 32);
}
KERNEL(banks_16_bytes_alternating)
{
    through_shared<float4>(in, out, LANE / 4 * 2 + LANE % 2);
}
KERNEL(banks_16_bytes_pairs_2_way)
{
    through_shared<float4>(in, out, LANE / 2 * 2);
}
KERNEL(banks_16_bytes_quarters_alike)
{
    through_shared<float4>(in, out, LANE % 8);
}
KERNEL(banks_16_bytes_few_lanes)
{
    through_shared<float4>(in, out, LANE < 8 ? LANE : -1);
}

template <class T> __device__ void into_shared(const float *in, float *out, int index)
{
    __shared__ T held[2][512];
    int warp = threadIdx.x / 32;
    if (index >= 0)
        held[warp][index] = ((const T *)in)[ID];
    __syncthreads();
    if (threadIdx.x == 0)
        ((T *)out)[blockIdx.x] = held[blockIdx.x][0];
}

KERNEL(stores_4_way)
{
    into_shared<float>(in, out, 4 * LANE);
}
KERNEL(stores_8_bytes_2_way)
{
    into_shared<float2>(in, out, 2 * LANE);
}
KERNEL(stores_8_bytes_even_lanes)
{
    into_shared<float2>(in, out, LANE % 2 ? -1 : LANE / 2);
}
KERNEL(stores_16_bytes_few_lanes)
{
    into_shared<float4>(in, out, LANE < 8 ? LANE : -1);
}

__device__ void count_in_shared(const float *in, float *out, int bin)
{
    __shared__ int counts[64];
    counts[threadIdx.x] = 0;
    __syncthreads();
    atomicMax(&counts[bin], (int)in[ID]);
    __syncthreads();
    out[ID] = counts[threadIdx.x];
}

KERNEL(shared_atomics)
{
    count_in_shared(in, out, 2 * LANE);
}
KERNEL(shared_atomics_alike)
{
    count_in_shared(in, out, LANE / 4);
}
