/* The CPU variants of `image-filter`, compiled once for each vector width and each type, as
 * `real`. */
#include "engine/operation/operation-impl.h"
#include "operations/image-filter/filter-weights.h"

typedef real Vector __attribute__((vector_size(GX_VECTOR_BYTES), aligned(sizeof(real))));

enum {
    LANES = GX_VECTOR_BYTES / sizeof(real),
    /* This many sums are under way at once, to hide the latency of a multiply-add. */
    CHAINS = 4,
    /* A core's tile, in pixels. The rows that it reads again and again stay in its cache. */
    TILE_WIDTH = 256,
    TILE_HEIGHT = 32,
    TILE_VALUES = 4 * (TILE_WIDTH + 2 * GX_FILTER_MAX_RADIUS),
    /* Below this many multiply-adds in a pass, waking the other cores takes longer. */
    PARALLEL_MIN = 1 << 18,
};

static inline real finish(GxFilterKind kind, real first, real second, real centre)
{
    if (kind == GX_FILTER_EDGES)
        return sqrtf(first * first + second * second);
    return kind == GX_FILTER_SHARPEN ? 2 * centre - first : first;
}

static real filter_value(const GxFilter *f, const real *weights, const real *channel, gssize y,
                         gssize x)
{
    real first = 0, second = 0;
    for (gssize i = 0; i < f->side; i++) {
        gssize row = gx_filter_inside(y + i - f->reach, f->height);
        for (gssize j = 0; j < f->side; j++) {
            gssize column = gx_filter_inside(x + j - f->reach, f->width);
            real value = channel[(row * f->width + column) * f->channels];
            first += weights[i * f->side + j] * value;
            if (f->kind == GX_FILTER_EDGES)
                second += weights[j * f->side + i] * value;
        }
    }
    return finish(f->kind, first, second, channel[(y * f->width + x) * f->channels]);
}

static void serial(const GxInvocation *call)
{
    GxFilter f = gx_filter_of(call->point);
    const real *a = call->arrays[0];
    real *out = call->arrays[1], weights[GX_FILTER_MAX_SIDE * GX_FILTER_MAX_SIDE];
    gx_filter_square(&f, weights);
    for (gssize y = 0; y < f.height; y++)
        for (gssize x = 0; x < f.width; x++)
            for (gssize c = 0; c < f.channels; c++)
                *out++ = filter_value(&f, weights, a + c, y, x);
}

/* out[i] = Σ weights[j] × sources[j][i]. Both passes have this form. */
static void combine(const real *const *sources, const real *weights, gssize side, real *out,
                    gssize count)
{
    const gssize run = (gssize)CHAINS * LANES;
    for (gssize start = 0; count >= run && start < count; start += run) {
        gssize i = MIN(start, count - run); /* the last run overlaps the one before */
        Vector sums[CHAINS] = {0};
        for (gssize j = 0; j < side; j++)
            for (int v = 0; v < CHAINS; v++)
                sums[v] += weights[j] * ((const Vector *)&sources[j][i])[v];
        for (int v = 0; v < CHAINS; v++)
            ((Vector *)&out[i])[v] = sums[v];
    }
    for (gssize i = 0; count < run && i < count; i++) {
        real sum = 0;
        for (gssize j = 0; j < side; j++)
            sum += weights[j] * sources[j][i];
        out[i] = sum;
    }
}

/* One weighted sum for the pixels of row y from `left` up to `right`. */
static void sum_row(const GxFilter *f, const real *down, const real *along, const real *a, gssize y,
                    gssize left, gssize right, real *sums)
{
    gssize channels = f->channels, start = left - f->reach;
    gssize first = MAX(start, 0), end = MIN(right + f->reach, f->width);
    const real *sources[GX_FILTER_MAX_SIDE];
    _Alignas(64) real between[TILE_VALUES];

    for (gssize j = 0; j < f->side; j++)
        sources[j] =
            &a[(gx_filter_inside(y + j - f->reach, f->height) * f->width + first) * channels];
    combine(sources, down, f->side, &between[(first - start) * channels], (end - first) * channels);

    for (gssize i = (first - start) * channels; i-- > 0;)
        between[i] = between[i + channels];
    for (gssize i = (end - start) * channels; i < (right + f->reach - start) * channels; i++)
        between[i] = between[i - channels];

    for (gssize j = 0; j < f->side; j++)
        sources[j] = &between[j * channels];
    combine(sources, along, f->side, sums, (right - left) * channels);
}

static void filter_tile(const GxFilter *f, real lines[][GX_FILTER_MAX_SIDE], const real *a,
                        real *out, gssize top, gssize left)
{
    gssize right = MIN(left + TILE_WIDTH, f->width), count = (right - left) * f->channels;
    _Alignas(64) real second[TILE_VALUES];
    for (gssize y = top; y < MIN(top + TILE_HEIGHT, f->height); y++) {
        gssize at = (y * f->width + left) * f->channels;
        sum_row(f, lines[0], lines[f->n_sums - 1], a, y, left, right, &out[at]);
        if (f->kind == GX_FILTER_EDGES) {
            sum_row(f, lines[1], lines[0], a, y, left, right, second);
            for (gssize i = 0; i < count; i++)
                out[at + i] = finish(GX_FILTER_EDGES, out[at + i], second[i], 0);
        } else if (f->kind == GX_FILTER_SHARPEN) {
            for (gssize i = 0; i < count; i++)
                out[at + i] = finish(GX_FILTER_SHARPEN, out[at + i], 0, a[at + i]);
        }
    }
}

static void parallel(const GxInvocation *call)
{
    GxFilter f = gx_filter_of(call->point);
    real lines[2][GX_FILTER_MAX_SIDE];
    for (int s = 0; s < 2; s++)
        for (gssize j = 0; j < f.side; j++)
            lines[s][j] = (real)f.lines[s][j];

    gboolean shares = f.height * f.width * f.channels * f.side >= PARALLEL_MIN;
    if (!shares) {
        for (gssize top = 0; top < f.height; top += TILE_HEIGHT)
            for (gssize left = 0; left < f.width; left += TILE_WIDTH)
                filter_tile(&f, lines, call->arrays[0], call->arrays[1], top, left);
        return;
    }
#pragma omp parallel for collapse(2)
    for (gssize top = 0; top < f.height; top += TILE_HEIGHT)
        for (gssize left = 0; left < f.width; left += TILE_WIDTH)
            filter_tile(&f, lines, call->arrays[0], call->arrays[1], top, left);
}

GX_CPU_VARIANT("image-filter", "cpu", serial);
GX_CPU_VARIANT("image-filter", "cpu-parallel", parallel);
