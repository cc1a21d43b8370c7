// A tile of the field, held in registers: a patch for each thread.
//
// A warp's patches lie side by side, 128 cells across. In two
// dimensions a block stacks its 8 warps into a tile of 128 x 64; in
// one, each warp has a tile of its own. Every step spoils one more
// ring of cells at the tile's edge, whose neighbours are missing. So
// tiles overlap, and each stores only what lies inside its halo.

constexpr int HALO = 8; // and so the most steps in one launch
constexpr int WARPS = 8;
constexpr int RUN = 4;
constexpr int ROWS = DIMS == 2 ? 8 : 1;

// The alignment lets the compiler move 16 bytes in one access.
struct __align__(16) Run
{
    real v[RUN];
};

struct Patch {
    Run row[ROWS];
};

struct Place {
    long long x, y; // of the patch's first cell
    int height, width;
    bool in_halo;
    bool is_whole;  // inside the field, and aligned
    unsigned moves; // a bit for each cell that is not on the border
};

__device__ inline Place find_place(int height, int width)
{
    int lane = threadIdx.x % 32, warp = threadIdx.y;
    long long tile = blockIdx.x;
    if (DIMS == 1)
        tile = tile * WARPS + threadIdx.x / 32;

    Place p = {tile * (32 * RUN - 2 * HALO) - HALO + lane * RUN, 0,
               height, width};
    p.in_halo = lane < HALO / RUN || lane >= 32 - HALO / RUN;
    if (DIMS == 2) {
        p.y = (long long)blockIdx.y * (WARPS * ROWS - 2 * HALO) - HALO +
              warp * ROWS;
        p.in_halo |= warp < HALO / ROWS || warp >= WARPS - HALO / ROWS;
    }
    p.is_whole = p.x >= 0 && p.x + RUN <= width && p.y >= 0 &&
                 p.y + ROWS <= height &&
                 (DIMS == 1 || width % RUN == 0);

    unsigned columns = 0;
    for (int i = 0; i < RUN; i++)
        if (p.x + i > 0 && p.x + i < width - 1)
            columns |= 1 << i;
    for (int j = 0; j < ROWS; j++)
        if (DIMS == 1 || (p.y + j > 0 && p.y + j < height - 1))
            p.moves |= columns << j * RUN;
    return p;
}

__device__ inline bool exists(Place p, int j, int i)
{
    return p.y + j >= 0 && p.y + j < p.height && p.x + i >= 0 &&
           p.x + i < p.width;
}

__device__ inline Patch load(const real *field, Place p)
{
    Patch u;
    long long first = p.y * p.width + p.x, pitch = p.width;
    if (p.is_whole) {
#pragma unroll
        for (int j = 0; j < ROWS; j++)
            u.row[j] = *(const Run *)&field[first + j * pitch];
        return u;
    }
#pragma unroll
    for (int j = 0; j < ROWS; j++)
#pragma unroll
        for (int i = 0; i < RUN; i++)
            u.row[j].v[i] =
                exists(p, j, i) ? field[first + j * pitch + i] : 0;
    return u;
}

__device__ inline void store(real *field, Place p, const Patch &u)
{
    if (p.in_halo)
        return;
    long long first = p.y * p.width + p.x, pitch = p.width;
    if (p.is_whole) {
#pragma unroll
        for (int j = 0; j < ROWS; j++)
            *(Run *)&field[first + j * pitch] = u.row[j];
        return;
    }
#pragma unroll
    for (int j = 0; j < ROWS; j++)
#pragma unroll
        for (int i = 0; i < RUN; i++)
            if (exists(p, j, i))
                field[first + j * pitch + i] = u.row[j].v[i];
}

// Warps pass their top and bottom rows through shared memory.
__device__ inline void trade_rows(const Patch &u, Run &above,
                                  Run &below)
{
    __shared__ Run tops[WARPS][32], bottoms[WARPS][32];
    int lane = threadIdx.x, warp = threadIdx.y;
    tops[warp][lane] = u.row[0];
    bottoms[warp][lane] = u.row[ROWS - 1];

    // Nobody reads a row until everybody has written.
    __syncthreads();

    above = bottoms[max(warp - 1, 0)][lane];
    below = tops[min(warp + 1, WARPS - 1)][lane];

    // Nobody writes the next step's until everybody has read.
    __syncthreads();
}

// One step. `rule(j, i, value, laplacian)` gives a cell's new value.
template <class Rule>
__device__ inline void advance(Patch &u, Place p, Rule rule)
{
    Run above = {}, last = {};
    if (DIMS == 2)
        trade_rows(u, above, last);

#pragma unroll
    for (int j = 0; j < ROWS; j++) {
        Run old = u.row[j];
        Run below = j + 1 < ROWS ? u.row[(j + 1) % ROWS] : last;

        // The cells to either side are in the next lanes' registers.
        real line[RUN + 2];
        line[0] = __shfl_up_sync(~0U, old.v[RUN - 1], 1);
        line[RUN + 1] = __shfl_down_sync(~0U, old.v[0], 1);
#pragma unroll
        for (int i = 0; i < RUN; i++)
            line[i + 1] = old.v[i];

#pragma unroll
        for (int i = 0; i < RUN; i++) {
            real around = line[i] + line[i + 2];
            if (DIMS == 2)
                around += above.v[i] + below.v[i];
            real next =
                rule(j, i, old.v[i], around - 2 * DIMS * old.v[i]);
            if (p.moves >> (j * RUN + i) & 1)
                u.row[j].v[i] = next;
        }
        above = old;
    }
}
