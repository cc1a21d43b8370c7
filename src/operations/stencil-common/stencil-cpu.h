/* The CPU variants of `heat` and `wave`. Each one's cpu.c defines IS_WAVE and includes this. */
#pragma once

#include "operations/stencil-common/stencil.h"

#include <omp.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* Below this many cells, waking the other cores takes longer than the steps. */
#define PARALLEL_MIN (1 << 15)

/* A core takes a tile through this many steps, in rows that stay in its own cache. */
#define PASS_STEPS 8
#define TILE_WIDTH ((gint64)(4096 / sizeof(real)))
#define TILE_HEIGHT 256

/* A row of a tile has this much room on each side: enough for the halo, and a whole vector. */
#define MARGIN 16

/* Flushes subnormal numbers to zero on this thread, and returns the mode to restore. A front that
 * spreads into zeros passes through subnormal numbers, which cost a GPU nothing and an x86 core a
 * hundred cycles each, so the comparison would be unfair. */
static unsigned flush_subnormals(void)
{
#ifdef __SSE__
    unsigned before = _mm_getcsr();
    _mm_setcsr(before | _MM_FLUSH_ZERO_ON);
    return before;
#else
    return 0;
#endif
}

static void restore_subnormals(unsigned before)
{
#ifdef __SSE__
    _mm_setcsr(before);
#endif
}

/* Rows of one step, each pointing at the same column. */
typedef struct {
    const real *above, *middle, *below, *earlier;
} Rows;

static inline real advance(Rows rows, gint64 x, real laplacian, real weight)
{
    return IS_WAVE ? 2 * rows.middle[x] - rows.earlier[x] + weight * laplacian
                   : rows.middle[x] + weight * laplacian;
}

/* One step for `count` cells of row y, from column `left` on. */
static inline void step_row(const GxStencil *stencil, Rows rows, real *next, gint64 y, gint64 left,
                            gint64 count)
{
    const real *u = rows.middle;
    if (stencil->dims == 2 && (y == 0 || y == stencil->height - 1)) {
        memcpy(next, u, count * sizeof(real));
        return;
    }
    real weight = (real)stencil->weight;
    gint64 first = left == 0, end = count - (left + count == stencil->width);
    /* NOLINTNEXTLINE(bugprone-branch-clone): it cannot see into OpenMP's loops */
    if (stencil->dims == 2) {
#pragma omp simd
        for (gint64 x = first; x < end; x++)
            next[x] =
                advance(rows, x, (u[x - 1] + u[x + 1]) + (rows.above[x] + rows.below[x]) - 4 * u[x],
                        weight);
    } else {
#pragma omp simd
        for (gint64 x = first; x < end; x++)
            next[x] = advance(rows, x, u[x - 1] + u[x + 1] - 2 * u[x], weight);
    }
    if (first > 0)
        next[0] = u[0];
    if (end < count)
        next[end] = u[end];
}

static void serial_pass(const GxStencilPass *pass, gpointer data)
{
    const GxStencil *stencil = data;
    const real *now = pass->now, *earlier = IS_WAVE ? pass->earlier : now;
    gint64 width = stencil->width, last = stencil->height - 1;
    for (gint64 y = 0; y <= last; y++) {
        Rows rows = {now + MAX(y - 1, 0) * width, now + y * width, now + MIN(y + 1, last) * width,
                     earlier + y * width};
        step_row(stencil, rows, (real *)pass->next + y * width, y, 0, width);
    }
}

static void copy(void *to, const void *from, gsize bytes, gpointer data)
{
    memcpy(to, from, bytes);
}

static void serial(const GxInvocation *call)
{
    GxStencil stencil = gx_stencil_of(call->point);
    unsigned before = flush_subnormals();
    gx_stencil_run_steps(call, &(GxStepper){1, serial_pass, copy, &stencil});
    restore_subnormals(before);
}

typedef struct {
    const GxStencil *stencil;
    const GxStencilPass *pass;
    gint64 top, bottom, left, right;
    /* The three latest rows of each step between the first and the last. */
    _Alignas(64) real rings[PASS_STEPS - 1][3][TILE_WIDTH + MARGIN + MARGIN];
} Tile;

/* Returns where a cell is stored after `step` steps of the pass. Step -1 is the field before the
 * current one. */
static inline real *cell(Tile *tile, int step, gint64 y, gint64 x)
{
    const GxStencilPass *pass = tile->pass;
    y = CLAMP(y, 0, tile->stencil->height - 1);
    if (step > 0 && step < pass->steps)
        return &tile->rings[step - 1][y % 3][MARGIN + x - tile->left];
    const real *field = step > 0 ? pass->next : step < 0 && IS_WAVE ? pass->earlier : pass->now;
    return (real *)field + y * tile->stencil->width + x;
}

/* The steps move down the tile together, each a row behind the one before. An earlier step covers
 * a wider halo, which the neighbouring tile computes too. */
static void step_tile(Tile *tile)
{
    const GxStencil *stencil = tile->stencil;
    int steps = tile->pass->steps, lag = stencil->dims - 1;
    for (gint64 front = tile->top - (gint64)lag * steps; front < tile->bottom + (gint64)lag * steps;
         front++) {
        for (int step = 1; step <= steps; step++) {
            gint64 y = front - (gint64)lag * step, halo = steps - step;
            if (y < MAX(tile->top - halo, 0) || y >= MIN(tile->bottom + halo, stencil->height))
                continue;
            gint64 x = MAX(tile->left - halo, 0),
                   count = MIN(tile->right + halo, stencil->width) - x;
            Rows rows = {cell(tile, step - 1, y - 1, x), cell(tile, step - 1, y, x),
                         cell(tile, step - 1, y + 1, x), cell(tile, step - 2, y, x)};
            step_row(stencil, rows, cell(tile, step, y, x), y, x, count);
            if (IS_WAVE && halo == 0)
                memcpy((real *)tile->pass->next_earlier + y * stencil->width + x, rows.middle,
                       count * sizeof(real));
        }
    }
}

static void parallel_pass(const GxStencilPass *pass, gpointer data)
{
    const GxStencil *stencil = data;
    gint64 across = (stencil->width - 1) / TILE_WIDTH + 1, threads = omp_get_max_threads();
    gint64 down = MAX((stencil->height - 1) / TILE_HEIGHT + 1, (threads - 1) / across + 1);
    down = CLAMP(stencil->height / PASS_STEPS, 1, down);
#pragma omp parallel
    {
        unsigned before = flush_subnormals();
        Tile tile;
        tile.stencil = stencil;
        tile.pass = pass;
#pragma omp for schedule(guided) nowait
        for (gint64 i = 0; i < down * across; i++) {
            tile.top = i / across * stencil->height / down;
            tile.bottom = (i / across + 1) * stencil->height / down;
            tile.left = i % across * TILE_WIDTH;
            tile.right = MIN(tile.left + TILE_WIDTH, stencil->width);
            step_tile(&tile);
        }
        restore_subnormals(before);
    }
}

static void parallel_copy(void *to, const void *from, gsize bytes, gpointer data)
{
    const gsize part = 1 << 18;
#pragma omp parallel for if (bytes > part)
    for (gsize first = 0; first < bytes; first += part)
        memcpy((char *)to + first, (const char *)from + first, MIN(part, bytes - first));
}

static void parallel(const GxInvocation *call)
{
    GxStencil stencil = gx_stencil_of(call->point);
    if (stencil.height * stencil.width < PARALLEL_MIN)
        serial(call);
    else
        gx_stencil_run_steps(call,
                             &(GxStepper){PASS_STEPS, parallel_pass, parallel_copy, &stencil});
}
