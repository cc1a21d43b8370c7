// Groups within a block: tiles, coalesced threads, partitions, reductions, scans and copies.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <stdio.h>

namespace cg = cooperative_groups;

__device__ int add_up(cg::thread_group group, int *room, int value)
{
    int rank = group.thread_rank();
    for (int half = group.size() / 2; half > 0; half /= 2) {
        room[rank] = value;
        group.sync();
        value += rank < half ? room[rank + half] : 0;
        group.sync();
    }
    return value;
}

__global__ void tiles(const int *numbers)
{
    __shared__ alignas(16) int room[64];
    cg::thread_block block = cg::this_thread_block();
    int rank = block.thread_rank();
    cg::memcpy_async(block, room, numbers, sizeof room);
    cg::wait(block);
    int opposite = room[63 - rank];
    cg::sync(block);

    int whole = add_up(block, room, opposite);
    int part = add_up(cg::tiled_partition(block, 16), &room[rank / 16 * 16], rank);
    auto warp = cg::tiled_partition<32>(block);
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
    int most = cg::reduce(tile, rank, cg::greater<int>());
    int up_to = cg::inclusive_scan(tile, rank), before = cg::exclusive_scan(tile, 2);
    double2 far = tile.shfl_xor(make_double2(rank, -rank), 4);
    unsigned odd = tile.ballot(rank % 2), alike = tile.match_any(rank / 2);
    if (rank == 0)
        printf("block %d, first tile %d\n", whole, part);
    block.sync();
    if (rank == 43)
        printf("tile %u of %u: %d %d %d, %g %g, %#x %#x\n", tile.meta_group_rank(),
               tile.meta_group_size(), most, up_to, before, far.x, far.y, odd, alike);
}

__global__ void partitions(int *counter)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int rank = warp.thread_rank();
    cg::coalesced_group third = cg::labeled_partition(warp, rank % 3);
    int sum = cg::reduce(third, rank, cg::plus<int>()), next = third.shfl_down(rank, 1);
    cg::coalesced_group high = cg::binary_partition(warp, rank >= 20);
    cg::coalesced_group four = cg::tiled_partition(third, 4);
    unsigned even = third.ballot(rank % 2 == 0);
    int first = four.shfl(rank, 0);
    if (rank == 26)
        printf("%u of %u: %d %d %#x; %u of %u; %u from %d\n", third.thread_rank(), third.size(),
               sum, next, even, high.thread_rank(), high.size(), four.size(), first);
    warp.sync();

    if (rank % 4 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        cg::invoke_one(active, [&] { atomicAdd(counter, int(active.size())); });
    }
}

int main()
{
    int *numbers;
    cudaMallocManaged(&numbers, 64 * sizeof(int));
    for (int i = 0; i < 64; i++)
        numbers[i] = 2 * i;
    tiles<<<1, dim3(16, 4)>>>(numbers);
    cudaDeviceSynchronize();
    partitions<<<1, 32>>>(numbers);
    cudaDeviceSynchronize();
    printf("%d counted\n", numbers[0]);
    cudaFree(numbers);
}
