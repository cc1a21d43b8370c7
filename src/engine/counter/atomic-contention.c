#include "engine/counter/atomic-contention.h"

#include "engine/counter/line-table.h"

#include <math.h>

/* The turns that the blocks have taken at one place. */
typedef struct {
    gint64 place;
    double running; /* of the block that is being replayed */
    double sum, squares, least;
} Load;

typedef enum {
    GROUPS,
    INTEGERS,
    FLOATS,
    N_TABLES,
} Table;

struct GxAtomicContention {
    GxLineTable tables[N_TABLES];
    double blocks;
};

GxAtomicContention *gx_atomic_contention_new(void)
{
    GxAtomicContention *self = g_new0(GxAtomicContention, 1);
    for (Table table = 0; table < N_TABLES; table++)
        self->tables[table] = gx_line_table_new(sizeof(Load));
    return self;
}

void gx_atomic_contention_free(GxAtomicContention *contention)
{
    for (Table table = 0; table < N_TABLES; table++)
        gx_line_table_clear(&contention->tables[table]);
    g_free(contention);
}

void gx_atomic_contention_add_line(GxAtomicContention *contention, gint64 line, double turns)
{
    Load *load = gx_line_table_add(&contention->tables[GROUPS],
                                   line / (GX_ATOMIC_GROUP_BYTES / GX_LINE_BYTES));
    load->running += turns;
}

void gx_atomic_contention_add_address(GxAtomicContention *contention, gint64 location,
                                      gboolean is_float, double turns)
{
    Load *load = gx_line_table_add(&contention->tables[is_float ? FLOATS : INTEGERS], location);
    load->running += turns;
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
    for (Table table = 0; table < N_TABLES; table++)
        end_block(&contention->tables[table], contention->blocks == 0);
    contention->blocks++;
}

gboolean gx_atomic_contention_is_empty(const GxAtomicContention *contention)
{
    return contention->tables[GROUPS].count == 0;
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
    double turns[N_TABLES];
    for (Table table = 0; table < N_TABLES; table++)
        turns[table] = find_busiest(&contention->tables[table], contention->blocks, all_blocks);
    counts->busiest_group_turns = turns[GROUPS];
    counts->busiest_address_turns = fmax(turns[INTEGERS], turns[FLOATS]);
    counts->busiest_float_turns = turns[FLOATS];
}
