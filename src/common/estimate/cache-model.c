#include "common/estimate/cache-model.h"

#include "common/inspection/memory-request.h"
#include "common/util/for-each.h"

#include <math.h>
double gx_tune(const char *name, double value);
#define T(name, value)                                                                             \
    ({                                                                                             \
        static double v = NAN;                                                                     \
        isnan(v) ? (v = gx_tune(#name, value)) : v;                                                \
    })

/* A cache does not go from all hits to all misses at one size, so several sizes are averaged. */
static const double size_factors[] = {0.7, 0.85, 1, 1.2, 1.45};
#define N_SIZES ((double)G_N_ELEMENTS(size_factors))

static GxFootprintUnit words_of(GxFootprintUnit unit)
{
    return unit >= GX_UNIT_WRITTEN_WORDS ? GX_UNIT_WRITTEN_WORDS : GX_UNIT_READ_WORDS;
}

/* Returns the bytes that a block adds to those of the one before it. Two blocks may share all their
 * sectors and none of their words; then later blocks must still bring new sectors. */
static double growth(const GxArrayFootprint *array, GxFootprintUnit unit, int axis)
{
    double bytes = 0;
    for (GxFootprintUnit finer = words_of(unit); finer <= unit; finer++)
        bytes = fmax(bytes, array->bytes[finer] * (1 - array->overlap[finer][axis]));
    return bytes;
}

static gboolean is_regular(const GxArrayFootprint *array, const GxShape *grid)
{
    for (int axis = 0; axis < 3; axis++)
        if (grid->n[axis] > 1 && array->is_regular[axis] == 0)
            return FALSE;
    return TRUE;
}

static gboolean is_random(const GxArrayFootprint *array, const GxShape *grid)
{
    return !is_regular(array, grid) && array->span > array->extent / 4;
}

/* Returns the bytes of the different units that so many blocks in a row use of one array. */
static double array_union(const GxArrayFootprint *array, GxFootprintUnit unit, const GxShape *grid,
                          double blocks)
{
    GxFootprintUnit words = words_of(unit);
    double own = array->bytes[unit], bytes = own * fmin(blocks, 1),
           word_bytes = array->bytes[words], box = array->span + GX_LINE_BYTES;
    for (int axis = 0; axis < 3 && own > 0; axis++) {
        double count = CLAMP(blocks, 1, (double)grid->n[axis]), steps = count - 1;
        /* Addresses that run off the array's end come round again, next to those used before. */
        double period = array->is_regular[axis] > 0 && array->shift[axis] > 0
                            ? fmin(array->extent / array->shift[axis], steps)
                            : steps;
        double word_growth = growth(array, words, axis) / array->bytes[words] * word_bytes;
        bytes += period * growth(array, unit, axis) / own * bytes + (steps - period) * word_growth;
        word_bytes += steps * word_growth;
        bytes = fmax(bytes, word_bytes * fmin(blocks, 1));
        box += steps * array->shift[axis];
        blocks = fmax(blocks / (double)grid->n[axis], 1);
    }
    if (is_random(array, grid))
        return -array->extent * expm1(-bytes / array->extent);
    return fmin(is_regular(array, grid) ? fmin(bytes, fmax(box, own)) : bytes, array->extent);
}

static double unit_union(const GxLaunchCounts *counts, GxFootprintUnit unit, double blocks)
{
    double bytes = 0;
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays)
        bytes += array_union(array, unit, &counts->grid, blocks);
    return bytes;
}

double gx_cache_model_distinct_bytes(const GxLaunchCounts *counts, GxFootprintUnit unit)
{
    return unit_union(counts, unit, gx_shape_volume(&counts->grid));
}

/* Returns the room that so many blocks take in a cache, which keeps whole lines. */
static double room_for(const GxLaunchCounts *counts, double blocks)
{
    double bytes = 0;
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays)
        bytes += fmax(array_union(array, GX_UNIT_READ_LINES, &counts->grid, blocks),
                      array_union(array, GX_UNIT_WRITTEN_LINES, &counts->grid, blocks));
    return bytes;
}

/* Returns how many blocks in a row fit into a cache. */
static double blocks_that_fit(const GxLaunchCounts *counts, double bytes)
{
    double low = 1e-6, high = gx_shape_volume(&counts->grid);
    if (room_for(counts, high) <= bytes)
        return high;
    while (high > 1.01 * low) {
        double middle = sqrt(low * high);
        *(room_for(counts, middle) <= bytes ? &low : &high) = middle;
    }
    return low;
}

static double total(const double *histogram)
{
    double sum = 0;
    for (int i = 0; i < GX_N_REUSE_BUCKETS; i++)
        sum += histogram[i];
    return sum;
}

/* Returns the share of the reuses in `histogram` that come after a block's part of a cache has lost
 * the data. In a given time, a block uses one more line for each request whose own line was last
 * used longer ago. */
static double repeat_miss_share(const GxLaunchCounts *counts, const double *histogram, double bytes)
{
    double all = counts->distinct_lines + total(counts->line_reuse), longer = all;
    double room = bytes / GX_LINE_BYTES - 1, hits = 0;
    if (counts->distinct_lines * GX_LINE_BYTES <= bytes || total(histogram) == 0)
        return 0;
    for (int i = 0; i < GX_N_REUSE_BUCKETS && room > 0; i++) {
        double lines = (G_SQRT2 - 1) * exp2(i / 2.0) * (longer - counts->line_reuse[i] / 2) / all;
        hits += histogram[i] * fmin(room / lines, 1);
        room -= lines;
        longer -= counts->line_reuse[i];
    }
    return fmax(1 - hits / total(histogram), 0);
}

/* Sets, for each unit, how often a block moves it if it has so many bytes of L2. */
static void count_repeats(const GxLaunchCounts *counts, double bytes,
                          double repeats[GX_N_FOOTPRINT_UNITS])
{
    double sums[GX_N_COUNTS], own[GX_N_FOOTPRINT_UNITS] = {0};
    gx_launch_counts_sum(counts, sums);
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays)
        for (GxFootprintUnit unit = 0; unit < GX_N_FOOTPRINT_UNITS; unit++)
            own[unit] += array->bytes[unit];
    double lines = repeat_miss_share(counts, counts->line_reuse, bytes),
           sectors = repeat_miss_share(counts, counts->sector_reuse, bytes);
    const struct {
        double requested, miss_share;
    } units[GX_N_FOOTPRINT_UNITS] = {
        [GX_UNIT_READ_SECTORS] = {GX_SECTOR_BYTES * sums[GX_COUNT_LOAD_SECTORS], sectors},
        [GX_UNIT_READ_PAIRS] = {GX_SECTOR_BYTES * fmax(sums[GX_COUNT_LOAD_SECTORS],
                                                       2 * sums[GX_COUNT_LOAD_LINES]),
                                sectors},
        [GX_UNIT_READ_LINES] = {GX_LINE_BYTES * sums[GX_COUNT_LOAD_LINES], fmin(lines, sectors)},
        [GX_UNIT_WRITTEN_SECTORS] = {GX_SECTOR_BYTES * sums[GX_COUNT_STORE_SECTORS], lines},
        [GX_UNIT_WRITTEN_LINES] = {GX_LINE_BYTES * sums[GX_COUNT_STORE_LINES], lines},
    };
    for (GxFootprintUnit unit = 0; unit < GX_N_FOOTPRINT_UNITS; unit++)
        repeats[unit] = 1 + (own[unit] > 0 ? T(rep, 0.6) * units[unit].miss_share *
                                                 fmax(units[unit].requested / own[unit] - 1, 0)
                                           : 0);
}

/* Finds the share of a block's first loads that other blocks have not already brought to its SM.
 * The blocks of one SM lie far apart in the grid, so they share only what all the blocks use. */
static void find_new_misses(GxCacheTraffic *traffic, const GxLaunchCounts *counts,
                            const GxCaches *caches)
{
    double blocks = gx_shape_volume(&counts->grid), wanted = 0, missed = 0, awaited = 0;
    double later_waves = fmax(1 - caches->resident_blocks * caches->sms / blocks, 0);
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays) {
        double bytes = array->bytes[GX_UNIT_READ_SECTORS];
        if (bytes == 0)
            continue;
        double distinct = array_union(array, GX_UNIT_READ_SECTORS, &counts->grid, blocks);
        double lines = array_union(array, GX_UNIT_READ_LINES, &counts->grid, blocks);
        double uses = bytes * blocks / fmin(caches->sms, blocks) / distinct;
        double reused =
            is_random(array, &counts->grid) ? 1 + expm1(-uses) / uses : 1 - 1 / fmax(uses, 1);
        double kept = fmin(T(l1keep, 0.8) * caches->l1_bytes / lines, 1);
        /* Blocks that read the same data at the same time need it only for a moment. */
        double together = bytes > 0.9 * distinct ? 1 - 1 / caches->resident_blocks : 0;
        awaited +=
            bytes *
            (1 - reused * kept *
                     (is_random(array, &counts->grid) && bytes < distinct / 4 ? 1 : later_waves));
        wanted += bytes;
        missed += bytes * (1 - fmax(reused * kept, together));
    }
    traffic->new_miss_share = wanted > 0 ? missed / wanted : 1;
    traffic->new_wait_share = wanted > 0 ? awaited / wanted : 1;
}

/* Adds `share` times the traffic with an L2 of this size. Once that is full, each further block
 * misses what it adds to the blocks that L2 holds. */
static void add_dram_traffic(GxCacheTraffic *traffic, const GxLaunchCounts *counts,
                             const GxCaches *caches, double bytes, double share)
{
    double blocks = gx_shape_volume(&counts->grid),
           wave = fmin(caches->resident_blocks * caches->sms, blocks);
    double held = blocks_that_fit(counts, bytes), repeats[GX_N_FOOTPRINT_UNITS];
    if (held == blocks && caches->is_warm)
        return;
    double own_bytes =
        held >= wave ? INFINITY : bytes * room_for(counts, 1) / room_for(counts, wave);
    count_repeats(counts, own_bytes, repeats);
    traffic->repeat_dram_share +=
        share * repeat_miss_share(counts, counts->sector_reuse, own_bytes);
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays) {
        gboolean is_scattered = is_random(array, &counts->grid);
        for (GxFootprintUnit unit = 0; unit < GX_N_FOOTPRINT_UNITS; unit++) {
            double first = array_union(array, unit, &counts->grid, held),
                   further = fmin(1.2 * held, blocks);
            double moved =
                held == blocks
                    ? first
                    : first + (blocks - held) *
                                  (array_union(array, unit, &counts->grid, further) - first) /
                                  (further - held);
            /* The blocks of a wave run together, and share their data even if L2 cannot keep it. */
            if (held < wave && !is_scattered)
                moved = blocks / wave * array_union(array, unit, &counts->grid, wave);
            moved = fmax(moved, array_union(array, unit, &counts->grid, blocks)) *
                    (is_scattered ? 1 : repeats[unit]);
            traffic->dram_bytes[unit] += share * moved;
            if (is_scattered && (unit == GX_UNIT_READ_LINES || unit == GX_UNIT_WRITTEN_LINES) &&
                held < blocks)
                traffic->random_share += share * moved;
        }
    }
}

GxCacheTraffic gx_cache_model_traffic(const GxLaunchCounts *counts, const GxCaches *caches)
{
    GxCacheTraffic traffic = {0};
    find_new_misses(&traffic, counts, caches);
    /* Blocks that use the same data share its room. */
    double own = room_for(counts, 1);
    double l1_share = fmax(1 / caches->resident_blocks,
                           own > 0 ? own / room_for(counts, gx_shape_volume(&counts->grid)) : 1);
    for (gsize i = 0; i < G_N_ELEMENTS(size_factors); i++) {
        double l1_bytes = T(l1size, 1) * size_factors[i] * caches->l1_bytes * l1_share;
        traffic.repeat_miss_share +=
            repeat_miss_share(counts, counts->sector_reuse, l1_bytes) / N_SIZES;
        add_dram_traffic(&traffic, counts, caches,
                         T(l2size, 0.65) * size_factors[i] * caches->l2_bytes, 1 / N_SIZES);
    }
    double *bytes = traffic.dram_bytes;
    traffic.random_share /= fmax(bytes[GX_UNIT_READ_LINES] + bytes[GX_UNIT_WRITTEN_LINES], 1);
    /* What is still in L2 when the kernel ends is written later, in the time of the next. */
    if (caches->is_warm)
        return traffic;
    double written =
        1 -
        fmin(T(dirty, 0.75) * caches->l2_dirty_bytes / fmax(bytes[GX_UNIT_WRITTEN_LINES], 1), 1);
    for (GxFootprintUnit unit = GX_UNIT_WRITTEN_WORDS; unit < GX_N_FOOTPRINT_UNITS; unit++)
        bytes[unit] *= written;
    return traffic;
}
