#include "engine/counter/atomic-contention.h"

#include "engine/counter/line-table.h"

#include <math.h>

typedef enum {
    REQUESTS,
    TURNS,
    N_MEASURES,
} Measure;

/* What the blocks have sent to one line. */
typedef struct {
    double running; /* from the block that is being replayed */
    double sum, squares, least;
} Load;

typedef struct {
    gint64 line;
    Load loads[N_MEASURES];
} Line;

struct GxAtomicContention {
    GxLineTable lines;
    double blocks;
};

GxAtomicContention *gx_atomic_contention_new(void)
{
    GxAtomicContention *self = g_new0(GxAtomicContention, 1);
    self->lines = gx_line_table_new(sizeof(Line));
    return self;
}

void gx_atomic_contention_free(GxAtomicContention *contention)
{
    gx_line_table_clear(&contention->lines);
    g_free(contention);
}

void gx_atomic_contention_add(GxAtomicContention *contention, gint64 line, double turns,
                              double weight)
{
    Line *record = gx_line_table_add(&contention->lines, line);
    record->loads[REQUESTS].running += weight;
    record->loads[TURNS].running += weight * turns;
}

void gx_atomic_contention_end_block(GxAtomicContention *contention)
{
    for (guint i = 0; i < contention->lines.count; i++) {
        Line *line = gx_line_table_at(&contention->lines, i);
        for (Load *load = line->loads; load < line->loads + N_MEASURES; load++) {
            load->sum += load->running;
            load->squares += load->running * load->running;
            load->least = contention->blocks > 0 ? fmin(load->least, load->running) : load->running;
            load->running = 0;
        }
    }
    contention->blocks++;
}

gboolean gx_atomic_contention_is_empty(const GxAtomicContention *contention)
{
    return contention->lines.count == 0;
}

/* The line with the largest sum in a small sample has it partly by chance. So the other blocks are
 * taken to send it either the least that every sampled block did, or what a line gets from another
 * block on average, which the products of two blocks' loads give without bias. */
static double find_busiest(const GxAtomicContention *self, Measure measure, double all_blocks)
{
    double largest = 0, least = 0, products = 0, total = 0;
    for (guint i = 0; i < self->lines.count; i++) {
        const Load *load = &((const Line *)gx_line_table_at(&self->lines, i))->loads[measure];
        largest = fmax(largest, load->sum);
        least = fmax(least, load->least);
        products += load->sum * load->sum - load->squares;
        total += load->sum;
    }
    if (self->blocks < 2 || total == 0)
        return largest * all_blocks / self->blocks;
    double typical = fmax(products, 0) / total / (self->blocks - 1);
    /* Among many lines, some are used by all the sampled blocks, and by few others. */
    gboolean is_chance = least < 4 * typical + 2 && self->lines.count > 4 * self->blocks;
    return largest +
           (is_chance ? typical : fmax(typical, least)) * fmax(all_blocks - self->blocks, 0);
}

void gx_atomic_contention_report(const GxAtomicContention *contention, GxLaunchCounts *counts)
{
    counts->busiest_line_requests =
        find_busiest(contention, REQUESTS, gx_shape_volume(&counts->grid));
    counts->busiest_line_turns = find_busiest(contention, TURNS, gx_shape_volume(&counts->grid));
}
