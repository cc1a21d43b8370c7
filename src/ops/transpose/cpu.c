#include "ops/host.h"

/* Below this many elements, waking the other cores takes longer than the work. */
#define WORTH_SHARING (1 << 16)
#define TILE 64

typedef real Four __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real)), may_alias));

/* The pitches are the distances from row to row. */
static inline void turn(const real *restrict a, size_t a_pitch, real *restrict out,
                        size_t out_pitch, size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            out[column * out_pitch + row] = a[row * a_pitch + column];
}

static inline void turn_four_by_four(const real *a, size_t pitch, real *tile)
{
    Four pairs[2][2];
    for (size_t half = 0; half < 2; half++) {
        Four upper = *(const Four *)&a[2 * half * pitch];
        Four lower = *(const Four *)&a[(2 * half + 1) * pitch];
        pairs[0][half] = __builtin_shufflevector(upper, lower, 0, 4, 1, 5);
        pairs[1][half] = __builtin_shufflevector(upper, lower, 2, 6, 3, 7);
    }
    for (size_t half = 0; half < 2; half++) {
        Four left = pairs[half][0], right = pairs[half][1];
        *(Four *)&tile[2 * half * TILE] = __builtin_shufflevector(left, right, 0, 1, 4, 5);
        *(Four *)&tile[(2 * half + 1) * TILE] = __builtin_shufflevector(left, right, 2, 3, 6, 7);
    }
}

/* A column's elements can all fall in one set of the cache, so a tile is turned in a buffer, and
 * both matrices are walked along their rows. */
static void turn_tile(const GxCall *call, size_t top, size_t left)
{
    size_t rows = call->point->size.n[0], columns = call->point->size.n[1];
    const real *a = (const real *)call->arrays[0] + top * columns + left;
    real *out = (real *)call->arrays[1] + left * rows + top;
    if (rows - top < TILE || columns - left < TILE) {
        turn(a, columns, out, rows, MIN(rows - top, TILE), MIN(columns - left, TILE));
        return;
    }

    _Alignas(64) real tile[TILE * TILE];
    for (size_t row = 0; row < TILE; row += 4)
        for (size_t column = 0; column < TILE; column += 4)
            turn_four_by_four(a + row * columns + column, columns, tile + column * TILE + row);
    for (size_t column = 0; column < TILE; column++)
        memcpy(out + column * rows, tile + column * TILE, TILE * sizeof(real));
}

static void serial(const GxCall *call)
{
    size_t rows = call->point->size.n[0], columns = call->point->size.n[1];
    turn(call->arrays[0], columns, call->arrays[1], rows, rows, columns);
}

static void parallel(const GxCall *call)
{
    size_t rows = call->point->size.n[0], columns = call->point->size.n[1];
    if (rows * columns < WORTH_SHARING) {
        for (size_t left = 0; left < columns; left += TILE)
            for (size_t top = 0; top < rows; top += TILE)
                turn_tile(call, top, left);
        return;
    }
#pragma omp parallel for collapse(2) schedule(static)
    for (size_t left = 0; left < columns; left += TILE)
        for (size_t top = 0; top < rows; top += TILE)
            turn_tile(call, top, left);
}

GX_CPU_VARIANT("transpose", "cpu", serial);
GX_CPU_VARIANT("transpose", "cpu-parallel", parallel);
