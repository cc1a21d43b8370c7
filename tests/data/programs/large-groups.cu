// Groups that are larger than a warp or a block: tiles of several warps, and the whole grid.
// exec: --no-inspect
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <stdio.h>

namespace cg = cooperative_groups;

__global__ void large_tiles()
{
    __shared__ int room[256];
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<128>(block);
    int rank = block.thread_rank(), value = rank;
    // The two tiles have different numbers of barriers.
    for (int round = 0; round <= tile.meta_group_rank(); round++) {
        room[rank] = value;
        tile.sync();
        value = room[rank ^ 64] + 1000;
        tile.sync();
    }
    int sum = cg::reduce(tile, rank, cg::plus<int>()), up_to = cg::inclusive_scan(tile, 1);
    int before = cg::exclusive_scan(tile, rank), last = tile.shfl(rank, 127);
    int any = tile.any(rank == 130), all = tile.all(rank != 130);
    if (rank == 224)
        printf("%d %d %d %d %d, %d %d\n", value, sum, up_to, before, last, any, all);
}

// In each round, every block takes the numbers of the next block, and adds its own index.
__global__ void pass_round(int *numbers)
{
    __shared__ int own_index;
    cg::grid_group grid = cg::this_grid();
    if (threadIdx.x == 0)
        own_index = blockIdx.x;
    for (int round = 0; round < 3; round++) {
        int next = numbers[(grid.thread_rank() + blockDim.x) % grid.size()];
        grid.sync();
        numbers[grid.thread_rank()] = 10 * next + own_index;
        cg::sync(grid);
    }
    if (grid.thread_rank() == 0)
        printf("valid %d: %d %d %d\n", grid.is_valid(), numbers[0], numbers[64 * 3],
               numbers[grid.size() - 1]);
}

int main()
{
    large_tiles<<<1, 256>>>();
    int *numbers;
    cudaMalloc(&numbers, 8 * 64 * sizeof(int));
    cudaMemset(numbers, 0, 8 * 64 * sizeof(int));
    void *arguments[] = {&numbers};
    cudaLaunchCooperativeKernel((void *)pass_round, 8, 64, arguments);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(numbers);
}
