#include "engine/counter/block-footprint.h"

#include "engine/counter/line-table.h"

#include <math.h>

/* Weights that differ by less than this are of the same loop, in warps with different lengths. */
#define WEIGHT_DROP 0.7
/* If the highest addresses of blocks far apart are this close, nothing beyond them is used. */
#define SAME_END 0.9
/* A loop that was cut makes at least four iterations, whose addresses span only three steps. */
#define CUT_SPAN_FACTOR (4.0 / 3)
/* A load that begins sooner than this after the first one of its sector waits about as long. */
#define ARRIVAL_CYCLES 250

typedef struct {
    gint64 line;
    guint32 words[2];           /* read, and written */
    guint32 neighbour_words[2]; /* the same, by the neighbour */
    float fetched_at;           /* when it last got a new sector, in typical cycles */
    guint32 last_use;           /* by the plain clock */
    double weighted_last_use;
} Line;

typedef struct {
    gint64 low, high; /* offsets; `high` is 0 if there are none */
} Range;

typedef struct {
    GxArrayFootprint sums;
    double blocks; /* that have used it */
    double lowest_end, highest_end;
    gboolean grows_in_cut_loops;
    /* For the last block: */
    Range range;
    double new_lines, weighted_new_lines;
} Array;

struct GxBlockFootprint {
    const GxCountedKernel *kernel;
    GxLineTable lines;
    Array *arrays;
    guint n_arrays;
    double cycles;

    /* The clocks count the lines that are asked for. */
    guint32 clock, last_drop;
    double weighted_clock, weight, dropped_weight;
    double sector_reuse[GX_N_REUSE_BUCKETS], line_reuse[GX_N_REUSE_BUCKETS], distinct_lines;
};

static void widen(Range *range, gint64 line, guint32 words)
{
    gint64 start = line * GX_LINE_BYTES & (((gint64)1 << GX_OFFSET_BITS) - 1);
    gint64 low = start + 4L * __builtin_ctz(words), high = start + 4L * (32 - __builtin_clz(words));
    *range = (Range){range->high > 0 ? MIN(range->low, low) : low, MAX(range->high, high)};
}

/* Adds `factor` times the bytes of each unit that has one of these words. */
static void add_units(double *bytes, guint32 words, gboolean is_write, double factor)
{
    unsigned sectors = gx_sectors_of(words);
    bytes[is_write ? GX_UNIT_WRITTEN_WORDS : GX_UNIT_READ_WORDS] +=
        factor * 4 * __builtin_popcount(words);
    bytes[is_write ? GX_UNIT_WRITTEN_SECTORS : GX_UNIT_READ_SECTORS] +=
        factor * GX_SECTOR_BYTES * __builtin_popcount(sectors);
    bytes[is_write ? GX_UNIT_WRITTEN_LINES : GX_UNIT_READ_LINES] +=
        factor * GX_LINE_BYTES * (words != 0);
    if (!is_write)
        bytes[GX_UNIT_READ_PAIRS] +=
            factor * 2 * GX_SECTOR_BYTES * (!!(sectors & 3) + !!(sectors & 12));
}

/* Within a loop that was cut short, two uses are as far apart as they seem. If such a loop has
 * ended between them, the iterations that it left out lie between them too. */
static int find_reuse_bucket(const GxBlockFootprint *self, const Line *line)
{
    double time = line->last_use < self->last_drop
                      ? (self->weighted_clock - line->weighted_last_use) / self->dropped_weight
                      : self->clock - line->last_use;
    int exponent = 0;
    double fraction = frexp(fmax(time, 1), &exponent);
    return MIN(2 * (exponent - 1) + (fraction >= G_SQRT2 / 2), GX_N_REUSE_BUCKETS - 1);
}

GxLineHistory gx_block_footprint_use(GxBlockFootprint *footprint, GxLineUse use, gboolean is_write,
                                     double weight)
{
    GxBlockFootprint *self = footprint;
    self->clock++;
    self->weighted_clock += weight;
    if (weight < WEIGHT_DROP * self->weight) {
        self->last_drop = self->clock;
        self->dropped_weight = weight;
    }
    self->weight = weight;

    Line *line = gx_line_table_add(&self->lines, use.line);
    Array *array = &self->arrays[gx_location_space(use.line * GX_LINE_BYTES)];
    guint32 known = line->words[0] | line->words[1], before = line->words[is_write];
    unsigned sectors = gx_sectors_of(use.words),
             fresh = sectors & ~gx_sectors_of(is_write ? before : known);
    if (known) {
        int bucket = find_reuse_bucket(self, line);
        self->line_reuse[bucket] += weight;
        self->sector_reuse[bucket] += is_write ? 0 : weight * __builtin_popcount(sectors & ~fresh);
    } else {
        self->distinct_lines += weight;
        array->new_lines++;
        array->weighted_new_lines += weight;
    }
    if (use.words & ~before) {
        line->words[is_write] |= use.words;
        add_units(array->sums.bytes, line->words[is_write], is_write, weight);
        add_units(array->sums.bytes, before, is_write, -weight);
        widen(&array->range, use.line, use.words);
    }
    line->fetched_at = fresh ? (float)self->cycles : line->fetched_at;
    line->last_use = self->clock;
    line->weighted_last_use = self->weighted_clock;
    return (GxLineHistory){.new_sectors = __builtin_popcount(fresh),
                           .has_arrived =
                               !fresh && self->cycles > line->fetched_at + ARRIVAL_CYCLES};
}

void gx_block_footprint_add_atomics(GxBlockFootprint *footprint, gint64 line, double turns)
{
    footprint->arrays[gx_location_space(line * GX_LINE_BYTES)].sums.atomic_turns += turns;
}

void gx_block_footprint_set_time(GxBlockFootprint *footprint, double cycles)
{
    footprint->cycles = cycles;
}

void gx_block_footprint_begin(GxBlockFootprint *footprint)
{
    gx_line_table_empty(&footprint->lines);
    footprint->clock = footprint->last_drop = 0;
    footprint->weighted_clock = footprint->weight = 0;
    for (Array *array = footprint->arrays; array < footprint->arrays + footprint->n_arrays;
         array++) {
        array->range = (Range){0};
        array->new_lines = array->weighted_new_lines = 0;
    }
}

void gx_block_footprint_end(GxBlockFootprint *footprint)
{
    for (Array *array = footprint->arrays; array < footprint->arrays + footprint->n_arrays;
         array++) {
        double end = (double)array->range.high;
        if (end == 0)
            continue;
        double growth = array->weighted_new_lines / array->new_lines;
        array->sums.span = fmax(array->sums.span, (end - (double)array->range.low) * growth *
                                                      (growth > 1 ? CUT_SPAN_FACTOR : 1));
        array->grows_in_cut_loops |= array->weighted_new_lines > array->new_lines;
        array->lowest_end = array->blocks++ > 0 ? fmin(array->lowest_end, end) : end;
        array->highest_end = fmax(array->highest_end, end);
    }
}

static void mark_neighbour(GxBlockFootprint *self, const guint64 *events, Range *ranges)
{
    const GxCountedCode *code = self->kernel->code;
    for (; *events != GX_END_EVENT; events++) {
        const GxSite *site = GX_SITE_AT(code, code->site_of_rank[gx_event_rank(*events)]);
        gint64 location = gx_event_location(*events);
        if (site->kind == GX_SITE_BLOCK || gx_location_space(location) >= GX_SPACE_LOCAL)
            continue;
        for (int part = 0; part < site->bytes; part += site->width) {
            gint64 index = (location + part) / GX_LINE_BYTES;
            guint32 words = gx_words_of(location + part, site->width);
            Line *line = gx_line_table_find(&self->lines, index);
            widen(&ranges[gx_location_space(location)], index, words);
            if (line && site->kind != GX_SITE_STORE)
                line->neighbour_words[0] |= words;
            if (line && site->kind != GX_SITE_LOAD)
                line->neighbour_words[1] |= words;
        }
    }
}

void gx_block_footprint_compare(GxBlockFootprint *footprint, const GxThreadLogs *neighbour,
                                guint threads, int axis)
{
    typedef double Units[GX_N_FOOTPRINT_UNITS];
    g_autofree Range *ranges = g_new0(Range, footprint->n_arrays);
    g_autofree Units *own = g_new0(Units, footprint->n_arrays),
                     *common = g_new0(Units, footprint->n_arrays);
    for (guint i = 0; i < threads; i++)
        mark_neighbour(footprint, gx_thread_logs_events(neighbour, i), ranges);
    for (guint i = 0; i < footprint->lines.count; i++) {
        Line *line = gx_line_table_at(&footprint->lines, i);
        int array = gx_location_space(line->line * GX_LINE_BYTES);
        for (int is_write = 0; is_write < 2; is_write++) {
            guint32 mine = line->words[is_write], others = line->neighbour_words[is_write];
            add_units(own[array], mine, is_write, 1);
            if (mine && others) {
                add_units(common[array], mine, is_write, 1);
                add_units(common[array], others, is_write, 1);
                add_units(common[array], mine | others, is_write, -1);
            }
            line->neighbour_words[is_write] = 0;
        }
    }
    for (guint i = 0; i < footprint->n_arrays; i++) {
        Array *array = &footprint->arrays[i];
        for (int unit = 0; unit < GX_N_FOOTPRINT_UNITS; unit++)
            array->sums.overlap[unit][axis] = own[i][unit] > 0 ? common[i][unit] / own[i][unit] : 0;
        gint64 shift = array->range.low - ranges[i].low;
        gboolean is_regular = ranges[i].high > 0 && shift == array->range.high - ranges[i].high;
        array->sums.shift[axis] = fabs((double)shift);
        array->sums.is_regular[axis] = is_regular;
    }
}

/* Returns 0 unless the array's addresses move regularly along x, and leave most of each line
 * unused. */
static double period_of(const GxBlockFootprint *self, guint index)
{
    const GxArrayFootprint *sums = &self->arrays[index].sums;
    const GxMemoryRegion *region = self->kernel->memory->list->pdata[index];
    gboolean is_sparse = sums->bytes[GX_UNIT_READ_LINES] + sums->bytes[GX_UNIT_WRITTEN_LINES] >
                         2 * (sums->bytes[GX_UNIT_READ_WORDS] + sums->bytes[GX_UNIT_WRITTEN_WORDS]);
    return is_sparse && sums->is_regular[0] > 0 && sums->shift[0] >= GX_LINE_BYTES
               ? round((double)region->bytes / sums->shift[0])
               : 0;
}

guint64 gx_block_footprint_period(const GxBlockFootprint *footprint)
{
    double shortest = INFINITY;
    for (guint i = 0; i < footprint->n_arrays; i++)
        shortest = period_of(footprint, i) > 0 ? fmin(shortest, period_of(footprint, i)) : shortest;
    return isfinite(shortest) ? (guint64)shortest : 0;
}

void gx_block_footprint_compare_period(GxBlockFootprint *footprint, const GxThreadLogs *other,
                                       guint threads)
{
    g_autofree Range *ranges = g_new0(Range, footprint->n_arrays);
    double period = (double)gx_block_footprint_period(footprint);
    for (guint i = 0; i < threads; i++)
        mark_neighbour(footprint, gx_thread_logs_events(other, i), ranges);
    for (guint i = 0; i < footprint->n_arrays; i++)
        footprint->arrays[i].sums.stays_apart = period_of(footprint, i) == period;
    for (guint i = 0; i < footprint->lines.count; i++) {
        Line *line = gx_line_table_at(&footprint->lines, i);
        if (line->neighbour_words[0] || line->neighbour_words[1])
            footprint->arrays[gx_location_space(line->line * GX_LINE_BYTES)].sums.stays_apart = 0;
        line->neighbour_words[0] = line->neighbour_words[1] = 0;
    }
}

void gx_block_footprint_report(const GxBlockFootprint *footprint, double scale,
                               GxLaunchCounts *counts)
{
    for (guint i = 0; i < footprint->n_arrays; i++) {
        const Array *array = &footprint->arrays[i];
        const GxMemoryRegion *region = footprint->kernel->memory->list->pdata[i];
        if (array->blocks == 0)
            continue;
        GxArrayFootprint mean = array->sums;
        gboolean ends_early = array->blocks > 1 && !array->grows_in_cut_loops &&
                              array->lowest_end >= SAME_END * array->highest_end;
        mean.extent =
            GX_LINE_BYTES *
            ceil((ends_early ? array->highest_end : (double)region->bytes) / GX_LINE_BYTES);
        /* The sampled blocks leave a gap at each end of the part that all the blocks use. */
        double spread = array->blocks > 1 ? (array->highest_end - array->lowest_end) *
                                                (array->blocks + 1) / (array->blocks - 1)
                                          : mean.extent;
        mean.reach = fmin(mean.span + spread, mean.extent);
        mean.atomic_turns *= scale;
        mean.span = fmin(mean.span, mean.extent);
        for (int unit = 0; unit < GX_N_FOOTPRINT_UNITS; unit++)
            mean.bytes[unit] = fmax(mean.bytes[unit] * scale, 0);
        g_array_append_val(counts->arrays, mean);
    }
    for (int i = 0; i < GX_N_REUSE_BUCKETS; i++) {
        counts->sector_reuse[i] = scale * footprint->sector_reuse[i];
        counts->line_reuse[i] = scale * footprint->line_reuse[i];
    }
    counts->distinct_lines = scale * footprint->distinct_lines;
}

GxBlockFootprint *gx_block_footprint_new(const GxCountedKernel *kernel)
{
    GxBlockFootprint *self = g_new0(GxBlockFootprint, 1);
    self->kernel = kernel;
    self->lines = gx_line_table_new(sizeof(Line));
    self->n_arrays = kernel->memory->list->len;
    self->arrays = g_new0(Array, self->n_arrays);
    return self;
}

void gx_block_footprint_free(GxBlockFootprint *footprint)
{
    gx_line_table_clear(&footprint->lines);
    g_free(footprint->arrays);
    g_free(footprint);
}
