/* The CPU variants of `transpose`, compiled once for each vector width and each type, as `real`. */
#include "engine/operation/nontemporal-stores.h"
#include "engine/operation/operation-impl.h"

/* The tile sizes for a matrix that is in the caches, and for one that comes from memory, which is
 * fast only in long runs. The padding keeps a column of the buffer from falling into one set of the
 * cache. */
#define SMALL_TILE 64
#if GX_VECTOR_BYTES == 64 /* such CPUs have an L2 cache with room for more */
#define LARGE_TILE 256
#define LARGE_TILE_ROWS 512
#else
#define LARGE_TILE 512
#define LARGE_TILE_ROWS 64
#endif
#define PADDING 16
#define ROWS_AHEAD 8

typedef real Four __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real)), may_alias));

/* Transposes a rectangle. A pitch is the distance from one row to the next. */
static inline void transpose(const real *restrict a, size_t a_pitch, real *restrict out,
                             size_t out_pitch, size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            out[column * out_pitch + row] = a[row * a_pitch + column];
}

static inline void transpose_4x4(const real *a, size_t pitch, real *tile, size_t tile_pitch)
{
    Four pairs[2][2];
    for (size_t half = 0; half < 2; half++) {
        Four upper = *(const Four *)&a[2 * half * pitch];
        Four lower = *(const Four *)&a[(2 * half + 1) * pitch];
        pairs[0][half] = (Four){upper[0], lower[0], upper[1], lower[1]};
        pairs[1][half] = (Four){upper[2], lower[2], upper[3], lower[3]};
    }
    for (size_t half = 0; half < 2; half++) {
        Four left = pairs[half][0], right = pairs[half][1];
        *(Four *)&tile[2 * half * tile_pitch] = (Four){left[0], left[1], right[0], right[1]};
        *(Four *)&tile[(2 * half + 1) * tile_pitch] = (Four){left[2], left[3], right[2], right[3]};
    }
}

static inline size_t rows_of_tile(size_t side)
{
    return side == LARGE_TILE ? LARGE_TILE_ROWS : side;
}

/* A column's elements can all fall into one set of the cache, so a tile is transposed into a
 * buffer, and both matrices are accessed along their rows. */
G_ALWAYS_INLINE static inline void transpose_tile(const GxInvocation *call, size_t top, size_t left,
                                                  size_t side, real *tile)
{
    size_t rows = call->point->size.n[0], columns = call->point->size.n[1];
    size_t pitch = rows_of_tile(side) + PADDING;
    size_t height = MIN(rows - top, rows_of_tile(side)), width = MIN(columns - left, side);
    size_t tall = height / 4 * 4, wide = width / 4 * 4;
    const real *a = (const real *)call->arrays[0] + top * columns + left;
    real *out = (real *)call->arrays[1] + left * rows + top;

    for (size_t row = 0; row < tall; row += 4) {
        for (size_t column = 0; column < wide; column += 4) {
            /* Each 4 × 4 block prefetches a quarter of what four blocks, some rows further on, will
             * need. */
            if (side == LARGE_TILE)
                __builtin_prefetch(
                    a + (row + ROWS_AHEAD + column / 4 % 4) * columns + column / 16 * 16, 0, 2);
            transpose_4x4(a + row * columns + column, columns, tile + column * pitch + row, pitch);
        }
    }
    transpose(a + wide, columns, tile + wide * pitch, pitch, tall, width - wide);
    transpose(a + tall * columns, columns, tile + tall, pitch, height - tall, width);

    for (size_t column = 0; column < width; column++) {
        if (side == LARGE_TILE)
            gx_nontemporal_copy(out + column * rows, tile + column * pitch, height * sizeof(real));
        else
            memcpy(out + column * rows, tile + column * pitch, height * sizeof(real));
    }
}

static void serial(const GxInvocation *call)
{
    size_t rows = call->point->size.n[0], columns = call->point->size.n[1];
    transpose(call->arrays[0], columns, call->arrays[1], rows, rows, columns);
}

static void transpose_tiles(const GxInvocation *call, size_t count)
{
    size_t rows = call->point->size.n[0], columns = call->point->size.n[1];
    if (count * sizeof(real) < GX_NONTEMPORAL_MIN) {
        _Alignas(64) real tile[SMALL_TILE * (SMALL_TILE + PADDING)];
#pragma omp for collapse(2) schedule(static) nowait
        for (size_t top = 0; top < rows; top += SMALL_TILE)
            for (size_t left = 0; left < columns; left += SMALL_TILE)
                transpose_tile(call, top, left, SMALL_TILE, tile);
        return;
    }
    real *tile =
        aligned_alloc(64, LARGE_TILE * (rows_of_tile(LARGE_TILE) + PADDING) * sizeof(real));
    g_assert(tile);
#pragma omp for collapse(2) schedule(dynamic) nowait
    for (size_t top = 0; top < rows; top += rows_of_tile(LARGE_TILE))
        for (size_t left = 0; left < columns; left += LARGE_TILE)
            transpose_tile(call, top, left, LARGE_TILE, tile);
    gx_nontemporal_fence();
    free(tile);
}

static void parallel(const GxInvocation *call)
{
    size_t count = call->point->size.n[0] * call->point->size.n[1];
    if (count < GX_PARALLEL_MIN) {
        transpose_tiles(call, count);
        return;
    }
#pragma omp parallel
    transpose_tiles(call, count);
}

GX_CPU_VARIANT("transpose", "cpu", serial);
GX_CPU_VARIANT("transpose", "cpu-parallel", parallel);
