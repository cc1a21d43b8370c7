#include "engine/emulator/grid.h"

#include "engine/emulator/block-scheduler.h"

#include <setjmp.h>

static _Thread_local GxScheduler *scheduler;
static _Thread_local sigjmp_buf way_out;
static guint64 n_started, n_blocks;

void gx_grid_outcome_clear(GxGridOutcome *outcome)
{
    g_clear_pointer(&outcome->message, g_free);
    g_clear_pointer(&outcome->remark, g_free);
}

static void run_blocks(const GxGrid *grid, GxGridOutcome *outcome)
{
    const unsigned *size = grid->grid;
    scheduler = scheduler ? scheduler : gx_scheduler_new(TRUE);
    for (n_started = 0; n_started < n_blocks && !outcome->status; n_started++) {
        GxBlockState block = {.block_index = {n_started % size[0], n_started / size[0] % size[1],
                                              n_started / size[0] / size[1]},
                              .arguments = grid->arguments};
        memcpy(block.block_size, grid->block, sizeof grid->block);
        memcpy(block.grid_size, grid->grid, sizeof grid->grid);
        g_autoptr(GError) error = NULL;
        if (!gx_scheduler_run(scheduler, &block, grid->run_thread, NULL, &error))
            *outcome = (GxGridOutcome){GX_GRID_STUCK, g_strdup(error->message)};
    }
}

gboolean gx_grid_run(const GxGrid *grid, GxGridOutcome *outcome)
{
    *outcome = (GxGridOutcome){0};
    n_blocks = (guint64)grid->grid[0] * grid->grid[1] * grid->grid[2];
    if (sigsetjmp(way_out, TRUE) == 0)
        run_blocks(grid, outcome);
    else
        outcome->status = GX_GRID_ENDED;
    gx_current_block.block = NULL;
    n_started = n_blocks = 0;
    return outcome->status == GX_GRID_DONE;
}

gboolean gx_grid_locate(GxGridPlace *place)
{
    if (gx_current_block.block && place) {
        *place = (GxGridPlace){0};
        memcpy(place->block, gx_current_block.block->block_index, sizeof place->block);
    }
    return gx_current_block.block != NULL;
}

void gx_grid_end(void)
{
    siglongjmp(way_out, 1);
}

void gx_grid_progress(guint64 *started, guint64 *total)
{
    *started = n_started;
    *total = n_blocks;
}
