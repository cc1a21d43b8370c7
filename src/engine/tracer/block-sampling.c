#include "engine/tracer/block-sampling.h"

#include "common/inspection/inspection.h"

#include <math.h>

#define MAX_PAIRS 512

typedef struct {
    const GxShape *grid;
    GxTraceBlockFunc trace;
    gpointer data;
    gint64 budget, spent;
    gint64 in_order; /* the blocks below this have been traced */
    GArray *chosen;  /* gint64: the other blocks to trace, the most important first */
    gboolean has_failed;
} Sampler;

static gint64 trace_one(Sampler *self, gint64 block, gint64 steps)
{
    gint64 taken = self->trace(block, steps, self->data);
    self->has_failed = taken < 0;
    self->spent += taken;
    return taken;
}

/* Adds the block to the chosen ones. Returns FALSE if it is traced or chosen already, or if the
 * grid has no such block. */
static gboolean choose(Sampler *self, gint64 block)
{
    if (block < self->in_order || (double)block >= gx_shape_volume(self->grid))
        return FALSE;
    GX_FOR_ALL (gint64, each, self->chosen)
        if (*each == block)
            return FALSE;
    g_array_append_val(self->chosen, block);
    return TRUE;
}

/* Returns the next block along the axis or, at the grid's end, the one before. */
static gint64 neighbour_of(const Sampler *self, gint64 block, guint axis)
{
    GxShape at = gx_coordinates_of(block, self->grid);
    if (at.n[axis] + 1 < self->grid->n[axis])
        at.n[axis]++;
    else if (at.n[axis] > 0)
        at.n[axis]--;
    return gx_linear_index(&at, self->grid);
}

/* Returns one of 27 blocks: `number`, in base 3, chooses the start, the middle or the end of each
 * axis. So 13 is the central block, and 26 the last. */
static gint64 landmark(const Sampler *self, guint number)
{
    GxShape at = gx_coordinates_of(number, &(GxShape){3, {3, 3, 3}});
    for (guint axis = 0; axis < 3; axis++)
        at.n[axis] = (self->grid->n[axis] - 1) * at.n[axis] / 2;
    return gx_linear_index(&at, self->grid);
}

/* The last block comes first, as the likeliest to have a fault. */
static void choose_landmarks(Sampler *self, gint64 wanted)
{
    const gint64 with_neighbours[] = {0, landmark(self, 13), landmark(self, 26)};
    choose(self, landmark(self, 26));
    choose(self, wanted);
    for (gsize i = 0; i < G_N_ELEMENTS(with_neighbours); i++) {
        choose(self, with_neighbours[i]);
        for (guint axis = 0; axis < 3; axis++)
            choose(self, neighbour_of(self, with_neighbours[i], axis));
    }
    for (guint i = 0; i < 3 * 3 * 3; i++)
        choose(self, landmark(self, i));
}

/* Traces blocks in order while the whole grid seems to fit the budget. Blocks may differ in length,
 * so the estimate is made again once half of the budget is spent. */
static void trace_in_order(Sampler *self)
{
    double blocks = gx_shape_volume(self->grid);
    while (!self->has_failed && (double)self->in_order < blocks && self->spent < self->budget &&
           ((self->in_order > 1 && self->spent < self->budget / 2) ||
            (double)self->spent / (double)self->in_order * blocks <= (double)self->budget))
        trace_one(self, self->in_order++, self->budget - self->spent);
}

/* `whole` is the steps that a block needs to reach its end. A race between two blocks may show only
 * at their ends, so if not all the chosen blocks can have that many, the first few get them, and
 * the others share what is left. */
static void trace_landmarks(Sampler *self, gint64 whole)
{
    gint64 end = MAX(self->budget, self->spent + self->budget / 8);
    for (guint i = 0; i < self->chosen->len && !self->has_failed && self->spent < end; i++) {
        gint64 left = end - self->spent, fair = left / (self->chosen->len - i);
        trace_one(self, g_array_index(self->chosen, gint64, i),
                  whole <= left - left / 8 ? MAX(whole, fair) : MAX(fair, 1));
    }
}

/* The pairs are placed at multiples of the golden ratio, which leave no wide gap however few are
 * traced. */
static void trace_pairs(Sampler *self)
{
    guint axes = gx_shape_trim(self->grid).rank;
    for (guint i = 1; i <= MAX_PAIRS && self->spent < self->budget / 2; i++) {
        gint64 block = (gint64)(fmod(i * 0.6180339887498949, 1) * gx_shape_volume(self->grid));
        const gint64 pair[] = {block, neighbour_of(self, block, i % MAX(axes, 1))};
        for (gsize j = 0; j < G_N_ELEMENTS(pair) && !self->has_failed; j++)
            if (choose(self, pair[j]))
                trace_one(self, pair[j], self->budget / 4);
    }
}

void gx_sample_blocks(const GxShape *grid, gint64 wanted, gint64 budget, GxTraceBlockFunc trace,
                      gpointer data)
{
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(gint64));
    Sampler self = {.grid = grid,
                    .trace = trace,
                    .data = data,
                    .budget = budget,
                    .in_order = 1,
                    .chosen = chosen};
    gint64 share = budget / (gint64)MIN(gx_shape_volume(grid), 3);
    gint64 first = trace_one(&self, 0, share);
    trace_in_order(&self);
    if ((double)self.in_order == gx_shape_volume(grid))
        return;
    choose_landmarks(&self, wanted);
    trace_landmarks(&self, MIN(first + first / 4, share));
    trace_pairs(&self);
}
