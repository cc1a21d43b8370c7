// run: --grid 1 --block 8 --arg out=zeros[8]
// expect: out = 17 302 35 302 53 302 71 71
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void groups(int *out)
{
    int i = threadIdx.x;
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int4 next = tile.shfl_down(make_int4(i, 0, 0, 8 - i), 1);
    out[i] = 10 * next.x + next.w;
    if (i % 2 == 1 && i < 7) {
        cg::coalesced_group odd = cg::coalesced_threads();
        out[i] = 100 * odd.size() + odd.shfl(i, 1) - 1;
    }
}
