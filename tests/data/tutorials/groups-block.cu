// run: --grid 2 --block 64 --shared 256 --arg in=iota[128] --arg out=zeros[2]
// expect: out = 2016 6112
#include <cooperative_groups.h>
using namespace cooperative_groups;

__device__ int reduce_sum(thread_group g, int *temp, int value)
{
    int lane = g.thread_rank();
    for (int i = g.size() / 2; i > 0; i /= 2) {
        temp[lane] = value;
        g.sync();
        if (lane < i)
            value += temp[lane + i];
        g.sync();
    }
    return value;
}

__global__ void sums(const int *in, int *out)
{
    extern __shared__ int temp[];
    thread_block block = this_thread_block();
    int sum = reduce_sum(block, temp, in[this_grid().thread_rank()]);
    if (block.thread_rank() == 0)
        out[block.group_index().x] = sum;
}
