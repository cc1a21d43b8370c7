#include "engine/counter/atomic-contention.h"

#include "engine/counter/line-table.h"

#include <math.h>

/* The turns that the blocks have taken at one place. */
typedef struct {
    gint64 place;
    double running; /* of the block that is being replayed */
    double sum, squares, least;
} Load;

struct GxAtomicContention {
    GxLineTable groups, float_lines;
    double blocks;
};

GxAtomicContention *gx_atomic_contention_new(void)
{
    GxAtomicContention *self = g_new0(GxAtomicContention, 1);
    self->groups = gx_line_table_new(sizeof(Load));
    self->float_lines = gx_line_table_new(sizeof(Load));
    return self;
}

void gx_atomic_contention_free(GxAtomicContention *contention)
{
    gx_line_table_clear(&contention->groups);
    gx_line_table_clear(&contention->float_lines);
    g_free(contention);
}

void gx_atomic_contention_add(GxAtomicContention *contention, gint64 line, double sector_turns,
                              double float_turns)
{
    Load *group =
        gx_line_table_add(&contention->groups, line / (GX_ATOMIC_GROUP_BYTES / GX_LINE_BYTES));
    group->running += sector_turns;
    if (float_turns > 0)
        ((Load *)gx_line_table_add(&contention->float_lines, line))->running += float_turns;
}

static void end_block(GxLineTable *loads, gboolean is_first)
{
    for (guint i = 0; i < loads->count; i++) {
        Load *load = gx_line_table_at(loads, i);
        load->sum += load->running;
        load->squares += load->running * load->running;
        load->least = is_first ? load->running : fmin(load->least, load->running);
        load->running = 0;
    }
}

void gx_atomic_contention_end_block(GxAtomicContention *contention)
{
    end_block(&contention->groups, contention->blocks == 0);
    end_block(&contention->float_lines, contention->blocks == 0);
    contention->blocks++;
}

gboolean gx_atomic_contention_is_empty(const GxAtomicContention *contention)
{
    return contention->groups.count == 0;
}

/* The place with the largest sum in a small sample has it partly by chance. So the other blocks are
 * taken to send it either the least that every sampled block did, or what a place gets from another
 * block on average, which the products of two blocks' loads give without bias. */
static double find_busiest(const GxLineTable *loads, double blocks, double all_blocks)
{
    double largest = 0, least = 0, products = 0, total = 0;
    for (guint i = 0; i < loads->count; i++) {
        const Load *load = gx_line_table_at(loads, i);
        largest = fmax(largest, load->sum);
        least = fmax(least, load->least);
        products += load->sum * load->sum - load->squares;
        total += load->sum;
    }
    if (blocks < 2 || total == 0)
        return largest * all_blocks / blocks;
    double typical = fmax(products, 0) / total / (blocks - 1);
    /* Among many places, some are used by all the sampled blocks, and by few others. */
    gboolean is_chance = least < 2 * typical + 2 && loads->count > 4 * blocks;
    return largest + (is_chance ? typical : fmax(typical, least)) * fmax(all_blocks - blocks, 0);
}

void gx_atomic_contention_report(const GxAtomicContention *contention, GxLaunchCounts *counts)
{
    double all_blocks = gx_shape_volume(&counts->grid);
    counts->busiest_group_turns = find_busiest(&contention->groups, contention->blocks, all_blocks);
    counts->busiest_float_turns =
        find_busiest(&contention->float_lines, contention->blocks, all_blocks);
}
