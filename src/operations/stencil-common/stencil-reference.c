#include "operations/stencil-common/stencil-reference.h"

#define PARALLEL_MIN (1 << 16)
#define SEGMENT 4096
#define COLUMNS_AT_ONCE 256

static GxCellRange widen(const GxStencil *stencil, GxCellRange region, gint64 cells)
{
    return (GxCellRange){MAX(region.top - cells, 0), MIN(region.bottom + cells, stencil->height),
                         MAX(region.left - cells, 0), MIN(region.right + cells, stencil->width)};
}

GxCellRange gx_stencil_dependence(const GxStencil *stencil, GxCellRange region)
{
    return widen(stencil, region, stencil->steps);
}

static inline double advance(const GxStencil *stencil, double now, double earlier, double laplacian)
{
    return (stencil->is_wave ? 2 * now - earlier : now) + stencil->weight * laplacian;
}

/* Takes one step. On entry, `next` holds the cells of one step earlier. In one dimension `stride`
 * is 0, which makes the second difference across rows 0. */
static void step_cells(GxStencil stencil, const double *restrict u, double *restrict next,
                       gint64 count, gint64 stride)
{
    for (gint64 x = 0; x < count; x++)
        next[x] = advance(&stencil, u[x], next[x],
                          (u[x - 1] + u[x + 1]) + (u[x - stride] + u[x + stride]) - 4 * u[x]);
}

double *gx_stencil_evolve(const GxStencil *stencil, const void *input, GxCellRange region)
{
    GxCellRange all = gx_stencil_dependence(stencil, region);
    gint64 width = all.right - all.left, cells = (all.bottom - all.top) * width;
    double *now = g_new0(double, cells);
    for (gint64 y = all.top; y < all.bottom; y++)
        for (gint64 x = all.left; x < all.right; x++)
            now[(y - all.top) * width + x - all.left] =
                gx_type_load(stencil->type, input, y * stencil->width + x);
    double *other = g_memdup2(now, cells * sizeof(double));

    gint64 rim = stencil->dims - 1;
    for (gint64 left = stencil->steps - 1; left >= 0; left--) {
        GxCellRange needed = widen(stencil, region, left);
        gint64 x = MAX(needed.left, 1), count = MIN(needed.right, stencil->width - 1) - x;
        for (gint64 y = MAX(needed.top, rim); y < MIN(needed.bottom, stencil->height - rim); y++) {
            gint64 first = (y - all.top) * width + x - all.left;
            step_cells(*stencil, now + first, other + first, count, rim * width);
        }
        double *next = other;
        other = now;
        now = next;
    }
    g_free(other);
    return now;
}

static double deviation(double got, double expected, double weights)
{
    if (!isfinite(expected))
        return NAN;
    return isfinite(got) ? fabs(got - expected) / weights : INFINITY;
}

/* Makes the checksums in one dimension. The steps are a symmetric linear map, so weighting the
 * output equals weighting the input by weights that have been through the steps. Every segment can
 * use the same weights. */
static void sum_segments(const GxStencil *stencil, const void *input, const void *output,
                         GArray *checksums)
{
    gint64 reach = stencil->steps + 1, inner = stencil->width - 2 * reach;
    if (inner <= 0)
        return;
    gint64 length = MIN(MAX(SEGMENT, reach), inner), count = (inner - 1) / length + 1;
    GxStencil line = *stencil;
    line.type = GX_TYPE_F64;
    line.width = length + 2 * reach;
    g_autofree double *weights = g_new0(double, line.width);
    for (gint64 i = 0; i < length; i++)
        weights[reach + i] = 1 + (double)((guint32)i * 2654435761U) * 0x1p-32;
    g_autofree double *evolved =
        gx_stencil_evolve(&line, weights, (GxCellRange){0, 1, 0, line.width});

    g_array_set_size(checksums, count);
#pragma omp parallel for if (inner > PARALLEL_MIN)
    for (gint64 segment = 0; segment < count; segment++) {
        gint64 start = MIN(segment * length, inner - length);
        double got = 0, expected = 0;
        for (gint64 i = 0; i < line.width; i++)
            expected += evolved[i] * gx_type_load(stencil->type, input, start + i);
        for (gint64 i = reach; i < reach + length; i++)
            got += weights[i] * gx_type_load(stencil->type, output, start + i);
        g_array_index(checksums, GxRegionSum, segment) =
            (GxRegionSum){{0, 1, start + reach, start + reach + length},
                          deviation(got, expected, 2 * (double)length)};
    }
}

/* The rows of a field, or its columns. */
typedef struct {
    gint64 count, length;
    gint64 between, along; /* strides */
} Lines;

static double *weigh_lines(GxType type, const void *field, Lines lines, const double *weights)
{
    double *sums = g_new0(double, lines.count);
    gint64 together = lines.between == 1 ? COLUMNS_AT_ONCE : 4;
#pragma omp parallel for if (lines.count * lines.length > PARALLEL_MIN)
    for (gint64 first = 0; first < lines.count; first += together) {
        double partial[COLUMNS_AT_ONCE] = {0};
        gint64 count = MIN(together, lines.count - first);
        for (gint64 i = 1; i < lines.length - 1; i++)
            for (gint64 j = 0; j < count; j++)
                partial[j] +=
                    weights[i] *
                    gx_type_load(type, field, (first + j) * lines.between + i * lines.along);
        memcpy(sums + first, partial, count * sizeof(double));
    }
    return sums;
}

/* Makes the checksums in two dimensions. Half a sine wave is an eigenvector of the second
 * difference along a line. Sums with those weights therefore follow a one-dimensional scheme of
 * their own, driven by the lines' ends. */
static void sum_lines(const GxStencil *stencil, const void *input, const void *output, Lines lines,
                      GArray *checksums)
{
    double angle = G_PI / (double)(lines.length - 1), total = 0;
    double eigenvalue = -4 * sin(angle / 2) * sin(angle / 2);
    g_autofree double *weights = g_new0(double, lines.length), *ends = g_new(double, lines.count);
    for (gint64 i = 1; i < lines.length - 1; i++)
        total += weights[i] = sin(angle * (double)i);
    for (gint64 j = 0; j < lines.count; j++)
        ends[j] = sin(angle) * (gx_type_load(stencil->type, input, j * lines.between) +
                                gx_type_load(stencil->type, input,
                                             j * lines.between + (lines.length - 1) * lines.along));

    g_autofree double *got = weigh_lines(stencil->type, output, lines, weights);
    g_autofree double *now = weigh_lines(stencil->type, input, lines, weights);
    g_autofree double *other = g_memdup2(now, lines.count * sizeof(double));
    for (gint64 step = 0; step < stencil->steps; step++) {
        for (gint64 j = 1; j < lines.count - 1; j++)
            other[j] =
                advance(stencil, now[j], other[j],
                        now[j - 1] + now[j + 1] - 2 * now[j] + eigenvalue * now[j] + ends[j]);
        double *next = other;
        other = now;
        now = next;
    }

    for (gint64 j = 1; j < lines.count - 1; j++) {
        GxCellRange row = {j, j + 1, 0, lines.length}, column = {0, lines.length, j, j + 1};
        GxRegionSum checksum = {lines.along == 1 ? row : column, deviation(got[j], now[j], total)};
        g_array_append_val(checksums, checksum);
    }
}

GArray *gx_stencil_checksums(const GxStencil *stencil, const void *input, const void *output)
{
    GArray *checksums = g_array_new(FALSE, FALSE, sizeof(GxRegionSum));
    gint64 height = stencil->height, width = stencil->width;
    if (stencil->dims == 1) {
        sum_segments(stencil, input, output, checksums);
    } else if (height > 2 && width > 2) {
        sum_lines(stencil, input, output, (Lines){height, width, width, 1}, checksums);
        sum_lines(stencil, input, output, (Lines){width, height, 1, width}, checksums);
    }
    return checksums;
}
