#include "common/estimate/cache-model.h"

#include "common/util/for-each.h"

#include <math.h>

/* docs/dev/performance-model.md tells how these numbers were chosen. */

/* The share of L1 that an array which all the blocks read can keep against their other data. */
#define KEPT_SHARE 0.8
/* A line that has been written takes this many times its size in L2. */
#define WRITTEN_LINE_ROOM 1.6
/* The share of a block's repeated accesses beyond its part of L2 that go to DRAM singly. The
 * others meet a request that is on its way. */
#define SINGLE_SHARE 0.6
/* The share of the dirty bytes that L2 can keep beside what the kernel reads. */
#define DIRTY_SHARE 0.75

/* A cache does not go from all hits to all misses at one size, so several sizes are averaged. */
static const double size_factors[] = {0.8, 0.95, 1.05, 1.15, 1.35};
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
        double period =
            array->is_regular[axis] > 0 && array->shift[axis] > 0 && array->stays_apart == 0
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

/* Returns the room that so many blocks take in L2, which keeps whole lines. */
static double room_for(const GxLaunchCounts *counts, double blocks)
{
    double bytes = 0;
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays) {
        double read = array_union(array, GX_UNIT_READ_LINES, &counts->grid, blocks);
        double written = array_union(array, GX_UNIT_WRITTEN_LINES, &counts->grid, blocks);
        bytes += fmax(read, WRITTEN_LINE_ROOM * written);
    }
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
        repeats[unit] = 1 + (own[unit] > 0 ? SINGLE_SHARE * units[unit].miss_share *
                                                 fmax(units[unit].requested / own[unit] - 1, 0)
                                           : 0);
}

/* Returns the share of misses that remains when the blocks of an SM run side by side, and each
 * reads this share of what all the blocks read. */
static double side_by_side(const GxCaches *caches, double common_share)
{
    return 1 / (1 + (caches->resident_blocks - 1) * common_share * common_share);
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
        gboolean is_scattered = is_random(array, &counts->grid);
        double distinct = array_union(array, GX_UNIT_READ_SECTORS, &counts->grid, blocks);
        double lines = array_union(array, GX_UNIT_READ_LINES, &counts->grid, blocks);
        double uses = bytes * blocks / fmin(caches->sms, blocks) / distinct;
        double reused = is_scattered ? 1 + expm1(-uses) / uses : 1 - 1 / fmax(uses, 1);
        double found = reused * fmin(KEPT_SHARE * caches->l1_bytes / lines, 1);
        wanted += bytes;
        missed += bytes * fmin(1 - found, side_by_side(caches, fmin(bytes / distinct, 1)));
        /* Blocks that ask for the same sector at the same time all wait for it. */
        awaited += bytes * (1 - found * (is_scattered && bytes < distinct / 4 ? 1 : later_waves));
    }
    traffic->new_miss_share = wanted > 0 ? missed / wanted : 1;
    traffic->new_wait_share = wanted > 0 ? awaited / wanted : 1;
}

/* Returns the bytes of one array that reach DRAM, if L2 holds the data of so many blocks. Once it
 * is full, each further block misses what it adds to those. */
static double moved_bytes(const GxArrayFootprint *array, GxFootprintUnit unit, const GxShape *grid,
                          double held, double wave)
{
    double blocks = gx_shape_volume(grid), least = array_union(array, unit, grid, blocks);
    if (held == blocks)
        return least;
    /* The blocks of a wave run together, and share their data even if L2 cannot keep it. */
    if (held < wave && !is_random(array, grid))
        return fmax(least, blocks / wave * array_union(array, unit, grid, wave));
    double first = array_union(array, unit, grid, held), further = fmin(1.2 * held, blocks);
    return fmax(least, first + (blocks - held) * (array_union(array, unit, grid, further) - first) /
                                   (further - held));
}

/* Adds `share` times the traffic with an L2 of this size. */
static void add_dram_traffic(GxCacheTraffic *traffic, const GxLaunchCounts *counts,
                             const GxCaches *caches, double bytes, double share)
{
    double blocks = gx_shape_volume(&counts->grid),
           wave = fmin(caches->resident_blocks * caches->sms, blocks);
    double held = blocks_that_fit(counts, bytes), repeats[GX_N_FOOTPRINT_UNITS];
    if (held == blocks && caches->is_warm)
        return;
    double own_bytes =
        held >= wave ? INFINITY
                     : bytes * GX_LINE_BYTES * counts->distinct_lines / room_for(counts, wave);
    count_repeats(counts, own_bytes, repeats);
    traffic->repeat_dram_share +=
        share * repeat_miss_share(counts, counts->sector_reuse, own_bytes);
    GX_FOR_ALL (const GxArrayFootprint, array, counts->arrays) {
        gboolean is_scattered = is_random(array, &counts->grid);
        for (GxFootprintUnit unit = 0; unit < GX_N_FOOTPRINT_UNITS; unit++) {
            double moved = moved_bytes(array, unit, &counts->grid, held, wave) *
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
    double own = room_for(counts, 1), all = room_for(counts, gx_shape_volume(&counts->grid));
    double common_share = own > 0 ? fmin(own / all, 1) : 1,
           l1_share = fmax(1 / caches->resident_blocks, common_share);
    for (gsize i = 0; i < G_N_ELEMENTS(size_factors); i++) {
        double l1_bytes = size_factors[i] * caches->l1_bytes * l1_share;
        traffic.repeat_miss_share +=
            repeat_miss_share(counts, counts->sector_reuse, l1_bytes) / N_SIZES;
        add_dram_traffic(&traffic, counts, caches, size_factors[i] * caches->l2_bytes, 1 / N_SIZES);
    }
    traffic.repeat_wait_share = traffic.repeat_miss_share;
    traffic.repeat_miss_share *= side_by_side(caches, common_share);
    double *bytes = traffic.dram_bytes;
    traffic.random_share /= fmax(bytes[GX_UNIT_READ_LINES] + bytes[GX_UNIT_WRITTEN_LINES], 1);
    /* What is still in L2 when the kernel ends is written later, in the time of the next. */
    if (caches->is_warm)
        return traffic;
    double written =
        1 - fmin(DIRTY_SHARE * caches->l2_dirty_bytes / fmax(bytes[GX_UNIT_WRITTEN_LINES], 1), 1);
    for (GxFootprintUnit unit = GX_UNIT_WRITTEN_WORDS; unit < GX_N_FOOTPRINT_UNITS; unit++)
        bytes[unit] *= written;
    return traffic;
}
