// Step 5: one pass, so the array is read and written only once.
//
// A block holds a large tile in registers, scans it, and looks back
// at the earlier tiles for its offset (see look-back.h). It may
// wait only for blocks that have started, and blocks start in any
// order. So tiles go by ticket, not by blockIdx. The host sets the
// ticket counter and the notices to zero first.

#include "warp-scan.h"

#include "look-back.h"

constexpr int WIDTH = 16 / sizeof(real);
constexpr int ROWS = 8;         // a warp takes this many rows
constexpr int ROW = 32 * WIDTH; // of one Pack a lane
constexpr int WARPS = BLOCK / 32;
constexpr int TILE = WARPS * ROWS * ROW;

// The alignment lets the compiler copy a Pack in one access.
struct __align__(16) Pack
{
    real v[WIDTH];
};

extern "C" __global__ void __launch_bounds__(BLOCK)
    scan(const real *a, real *out, size_t n, int *tickets,
         Notice *notices)
{
    __shared__ int ticket;
    __shared__ real of_warp[WARPS];

    if (threadIdx.x == 0)
        ticket = atomicAdd(tickets, 1);

    // Everybody needs the ticket.
    __syncthreads();

    int tile = ticket, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    size_t start = (size_t)tile * TILE;
    int count = n - start < TILE ? n - start : TILE;
    int mine = warp * ROWS * ROW + lane * WIDTH;
    a += start;
    out += start;

    // Only the last tile can be short, and go an element at a time.
    Pack packs[ROWS];
    if (count == TILE) {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            packs[r] = *(const Pack *)&a[mine + r * ROW];
    } else {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            for (int j = 0, i = mine + r * ROW; j < WIDTH; j++, i++)
                packs[r].v[j] = i < count ? a[i] : 0;
    }

    // Scan each Pack, then each row, then the warp's rows.
    real total = 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        for (int j = 1; j < WIDTH; j++)
            packs[r].v[j] += packs[r].v[j - 1];
        WarpScan row = warp_scan(packs[r].v[WIDTH - 1]);
        for (int j = 0; j < WIDTH; j++)
            packs[r].v[j] += total + row.before;
        total += row.total;
    }
    if (lane == 0)
        of_warp[warp] = total;

    // The first warp goes on once every warp has left its total.
    __syncthreads();

    if (warp == 0) {
        WarpScan warps = warp_scan(lane < WARPS ? of_warp[lane] : 0);
        real before = look_back(notices, tile, warps.total);
        if (lane < WARPS)
            of_warp[lane] = before + warps.before;
    }

    // The others wait for it to turn the totals into offsets.
    __syncthreads();

    real offset = of_warp[warp];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int i = mine + r * ROW;
        for (int j = 0; j < WIDTH; j++)
            packs[r].v[j] += offset;
        if (count == TILE)
            *(Pack *)&out[i] = packs[r];
        else
            for (int j = 0; j < WIDTH; j++)
                if (i + j < count)
                    out[i + j] = packs[r].v[j];
    }
}
