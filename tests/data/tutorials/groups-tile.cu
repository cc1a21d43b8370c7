// run: --grid 1 --block 64 --arg out=zeros[8x4]
// expect: out[5] = 348 47 36 170
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void tiles(int *out)
{
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    int value = block.thread_rank(), sum = value;
    for (int by = tile.size() / 2; by > 0; by /= 2)
        sum += tile.shfl_xor(sum, by);
    int most = cg::reduce(tile, value, cg::greater<int>());
    int running = cg::inclusive_scan(tile, (int)tile.thread_rank() + 1);
    unsigned odd = tile.ballot(value % 2);
    cg::sync(block);
    if (tile.thread_rank() == 7) {
        int *row = out + 4 * tile.meta_group_rank();
        row[0] = sum, row[1] = most, row[2] = running, row[3] = odd;
    }
}
