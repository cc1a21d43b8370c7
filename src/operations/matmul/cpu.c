/* The CPU variants of `matmul`, compiled once for each vector width and each type, as `real`. */
#include "operations/matmul/product-chain.h"

#include <omp.h>

typedef real Vector __attribute__((vector_size(GX_VECTOR_BYTES), aligned(sizeof(real))));

enum {
    LANES = GX_VECTOR_BYTES / sizeof(real),
    /* A patch of the output lives in registers: AVX-512 has 32 of them, the others 16. */
    PATCH_ROWS = GX_VECTOR_BYTES == 64 ? 12 : 6,
    PATCH_COLUMNS = 2 * LANES,
    /* A core's tile of the output, and how far along k it goes at a time. The copy of `b` stays in
     * the L2 cache, and a strip of `a` in L1. */
    TILE_COLUMNS = 1024 / sizeof(real),
    TILE_DEPTH = 256,
    /* Below this many multiply-adds, waking the other cores takes longer than the product. */
    PARALLEL_MIN = 1 << 19,
};

typedef struct {
    const real *a, *b;
    real *out;
    size_t m, n, k;
} Product;

static void run_chain(const GxInvocation *call, void (*multiply)(Product p))
{
    GxMatmulProduct products[2];
    for (GxMatmulProduct *p = products, *end = p + gx_matmul_chain(call, products); p < end; p++)
        multiply((Product){p->a, p->b, p->out, p->m, p->n, p->k});
}

static void triple_loop(Product p)
{
    for (size_t row = 0; row < p.m; row++) {
        for (size_t column = 0; column < p.n; column++) {
            real sum = 0;
            for (size_t i = 0; i < p.k; i++)
                sum += p.a[row * p.k + i] * p.b[i * p.n + column];
            p.out[row * p.n + column] = sum;
        }
    }
}

typedef struct {
    size_t row, column, start; /* where it begins along m, n and k */
    size_t rows, columns, depth;
} Span;

/* Copies part of `b` into strips that a patch reads straight through, padded with zeros. */
static void pack_b(const Product *p, const Span *tile, real *packed)
{
    for (size_t left = 0; left < tile->columns; left += PATCH_COLUMNS) {
        size_t width = MIN(PATCH_COLUMNS, tile->columns - left);
        for (size_t i = 0; i < tile->depth; i++, packed += PATCH_COLUMNS) {
            const real *from = &p->b[(tile->start + i) * p->n + tile->column + left];
            if (width == PATCH_COLUMNS)
                memcpy(packed, from, PATCH_COLUMNS * sizeof(real));
            else
                for (size_t j = 0; j < PATCH_COLUMNS; j++)
                    packed[j] = j < width ? from[j] : 0;
        }
    }
}

static void store_patch(const Product *p, const Span *patch, Vector sum[PATCH_ROWS][2])
{
    for (size_t r = 0; r < patch->rows; r++) {
        real *out = &p->out[(patch->row + r) * p->n + patch->column];
        if (patch->columns == PATCH_COLUMNS)
            for (size_t h = 0; h < 2; h++)
                ((Vector *)out)[h] = patch->start > 0 ? ((Vector *)out)[h] + sum[r][h] : sum[r][h];
        else
            for (size_t c = 0; c < patch->columns; c++)
                out[c] = (patch->start > 0 ? out[c] : 0) + sum[r][c / LANES][c % LANES];
    }
}

static void multiply_patch(const Product *p, const Span *patch, real a[][TILE_DEPTH],
                           const Vector *b)
{
    Vector sum[PATCH_ROWS][2] = {0}, result[PATCH_ROWS][2];
    for (size_t i = 0; i < patch->depth; i++) {
        Vector left = b[2 * i], right = b[2 * i + 1];
#pragma GCC unroll 12
        for (size_t r = 0; r < PATCH_ROWS; r++) {
            sum[r][0] += a[r][i] * left;
            sum[r][1] += a[r][i] * right;
        }
    }
    /* Taking the address of `sum` would move it out of the registers. */
#pragma GCC unroll 12
    for (size_t r = 0; r < PATCH_ROWS; r++) {
        result[r][0] = sum[r][0];
        result[r][1] = sum[r][1];
    }
    store_patch(p, patch, result);
}

static void multiply_tile(const Product *p, Span tile)
{
    _Alignas(64) real b[TILE_DEPTH * TILE_COLUMNS], a[PATCH_ROWS][TILE_DEPTH];
    for (tile.start = 0; tile.start < p->k; tile.start += TILE_DEPTH) {
        tile.depth = MIN(TILE_DEPTH, p->k - tile.start);
        pack_b(p, &tile, b);
        for (size_t top = 0; top < tile.rows; top += PATCH_ROWS) {
            Span patch = tile;
            patch.row += top;
            patch.rows = MIN(PATCH_ROWS, tile.rows - top);
            /* Rows past the end repeat the last one, and are not stored. */
            for (size_t r = 0; r < PATCH_ROWS; r++)
                memcpy(a[r], &p->a[(patch.row + MIN(r, patch.rows - 1)) * p->k + tile.start],
                       tile.depth * sizeof(real));
            for (size_t left = 0; left < tile.columns; left += PATCH_COLUMNS) {
                patch.column = tile.column + left;
                patch.columns = MIN(PATCH_COLUMNS, tile.columns - left);
                multiply_patch(p, &patch, a, (const Vector *)&b[left * tile.depth]);
            }
        }
    }
}

static void multiply_in_tiles(Product p)
{
    size_t threads = p.m * p.n * p.k < PARALLEL_MIN ? 1 : omp_get_max_threads();

    /* Tiles are as tall as they can be while every core still has one. */
    size_t across = (p.n + TILE_COLUMNS - 1) / TILE_COLUMNS;
    size_t down = 1;
    while (across * down % threads != 0 && across * down < 4 * threads)
        down++;
    size_t tile_rows = ((p.m + down - 1) / down + PATCH_ROWS - 1) / PATCH_ROWS * PATCH_ROWS;

#pragma omp parallel for collapse(2) schedule(dynamic) if (threads > 1)
    for (size_t row = 0; row < p.m; row += tile_rows)
        for (size_t column = 0; column < p.n; column += TILE_COLUMNS)
            multiply_tile(&p, (Span){.row = row,
                                     .column = column,
                                     .rows = MIN(tile_rows, p.m - row),
                                     .columns = MIN(TILE_COLUMNS, p.n - column)});
}

static void serial(const GxInvocation *call)
{
    run_chain(call, triple_loop);
}

static void parallel(const GxInvocation *call)
{
    run_chain(call, multiply_in_tiles);
}

GX_CPU_VARIANT("matmul", "cpu", serial);
GX_CPU_VARIANT("matmul", "cpu-parallel", parallel);
