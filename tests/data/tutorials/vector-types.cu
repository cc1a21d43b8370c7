// run: --grid 1 --block 2 --arg in=iota[2] --arg out=zeros[2] --arg shift.x=10 --arg shift.y=20 --arg shift.z=30
// expect: out = 13 22 31 0 17 26 35 4
__device__ float3 operator+(float3 a, float3 b)
{
    return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}

__global__ void swizzle(const float4 *in, float4 *out, float3 shift)
{
    float4 v = __ldg(&in[threadIdx.x]);
    float3 moved = make_float3(v.w, v.z, v.y) + shift;
    out[threadIdx.x] = make_float4(moved.x, moved.y, moved.z, v.x);
}
