// run: --kernel course::week3::cube --grid 1 --block 4 --arg out=zeros[4]
// expect: out = 7 8 15 34
namespace course
{
namespace detail
{
__device__ int offset = 7;
constexpr int cubed(int x)
{
    return x * x * x;
}
} // namespace detail
namespace d = detail;
namespace week3
{
using d::cubed;
static __global__ void cube(int *out)
{
    out[threadIdx.x] = cubed(threadIdx.x) + d::offset;
}
} // namespace week3
} // namespace course

extern "C" {
__global__ void other(int *out)
{
    *out = 1;
}
}
