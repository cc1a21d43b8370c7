#include "inspect/sampling.h"

#include "core/inspection.h"

#include <math.h>

#define MAX_SPREAD 1024

static gboolean add_block(GArray *blocks, gint64 block)
{
    GX_FOR_ALL (gint64, each, blocks)
        if (*each == block)
            return FALSE;
    g_array_append_val(blocks, block);
    return TRUE;
}

static GArray *list_landmarks(const GxShape *grid, gint64 wanted)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < 3 * 3 * 3; i++) {
        GxShape at = gx_coordinates_of(i, &(GxShape){3, {3, 3, 3}});
        for (guint axis = 0; axis < 3; axis++)
            at.n[axis] = (grid->n[axis] - 1) * at.n[axis] / 2;
        add_block(blocks, gx_number_at(&at, grid));
    }
    if (wanted >= 0 && (double)wanted < gx_shape_volume(grid))
        add_block(blocks, wanted);
    return blocks;
}

void gx_sample_blocks(const GxShape *grid, gint64 wanted, gint64 budget, GxTraceBlockFunc trace,
                      gpointer data)
{
    g_autoptr(GArray) chosen = list_landmarks(grid, wanted);
    double blocks = gx_shape_volume(grid);
    gint64 share = budget / chosen->len, spent = trace(0, share, data), last = spent, next = 1;
    gboolean all_fit = spent < share && (double)spent * blocks <= (double)budget;
    for (; all_fit && last >= 0 && (double)next < blocks && spent < budget; spent += last)
        last = trace(next++, budget - spent, data);

    /* Of long blocks, the last is the likeliest to have a fault, and gets the most steps. */
    gboolean are_long = !all_fit && blocks > chosen->len && spent * chosen->len > budget / 2;
    for (guint i = 0; i < chosen->len && last >= 0; i++) {
        gint64 block = g_array_index(chosen, gint64, i);
        if (block >= next) {
            last = trace(block,
                         !are_long                     ? share
                         : (double)block + 1 == blocks ? budget / 4
                                                       : share / 6,
                         data);
            spent += last;
        }
    }
    /* Steps of the golden ratio leave no wide gap, wherever they stop. */
    for (guint i = 1; i <= MAX_SPREAD && !are_long && last >= 0 && spent < budget / 3; i++) {
        gint64 block = (gint64)(fmod(i * 0.6180339887498949, 1) * blocks);
        if (block >= next && add_block(chosen, block)) {
            last = trace(block, share, data);
            spent += last;
        }
    }
}
