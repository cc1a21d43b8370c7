#include "core/inspection-check.h"

#include <math.h>

/* More than any trace counts or any array holds, yet small enough to be summed and scaled without
 * overflow. */
#define MOST ((gint64)1 << 48)

static gboolean is_count(gint64 number)
{
    return number >= 0 && number <= MOST;
}

static gboolean is_index(gint64 number, double count)
{
    return number >= 0 && (guint64)number < (guint64)count;
}

static gboolean is_line(gint64 number)
{
    return number >= 0 && number <= G_MAXINT;
}

static gboolean has_launch(const GxInspection *self)
{
    gboolean sound = self->grid.rank == 3 && self->block.rank == 3 &&
                     gx_shape_volume(&self->block) <= GX_WARP * GX_WARP &&
                     gx_shape_volume(&self->grid) < 0x1p63 &&
                     (self->wanted.rank == 0 || self->wanted.rank == 3);
    /* `wanted` may be larger than any array. It needs room only for the launch view to round it up
     * to whole pixels. */
    for (guint i = 0; i < self->grid.rank; i++)
        sound &= self->grid.n[i] <= G_MAXINT && gx_shape_at(&self->wanted, i) <= G_MAXINT64 / 2;
    return sound && is_count(self->launch) && is_count(self->launches) &&
           is_count(self->blocks_traced) && is_count(self->blocks_cut) &&
           is_count(self->accesses) && is_count(self->shared_bytes) &&
           is_count(self->dynamic_bytes);
}

/* Adds `count` to `sum`, and returns whether both are in range. The views add up the lines, so the
 * sum must be bounded too. */
static gboolean add_count(gint64 *sum, gint64 count)
{
    return is_count(count) && is_count(*sum += count);
}

static gboolean has_lines(const GxInspection *self)
{
    gint64 sum = 0;
    gboolean sound = TRUE;
    GX_FOR_ALL (GxLineCounts, line, self->lines) {
        sound = sound && line->file && is_line(line->line) && add_count(&sum, line->passes) &&
                add_count(&sum, line->lanes);
        for (const GxCount *each = line->counts; each < line->counts + GX_N_TRAFFICS; each++)
            sound = sound && add_count(&sum, each->requests) && add_count(&sum, each->cost) &&
                    add_count(&sum, each->least) && add_count(&sum, each->bytes) &&
                    add_count(&sum, each->lanes);
    }
    return sound;
}

static gboolean has_arrays(const GxInspection *self)
{
    gboolean sound = TRUE;
    GX_FOR_ALL (GxTracedArray, array, self->arrays)
        sound &= array->name && array->element_bytes > 0 &&
                 gx_shape_volume(&array->shape) * (double)array->element_bytes <= (double)MOST;
    return sound;
}

static gboolean is_block(const GxInspection *self, gint64 block)
{
    const guint64 *grid = self->grid.n;
    return (guint64)block < grid[0] * grid[1] * grid[2];
}

static gboolean are_requests(const GxInspection *self, const GArray *requests)
{
    gboolean sound = TRUE;
    GX_FOR_ALL (GxRequest, each, requests) {
        sound &= is_index(each->line, self->lines->len) &&
                 is_index(each->array, self->arrays->len) &&
                 is_index(each->traffic, GX_N_TRAFFICS) && each->bytes > 0 && each->bytes <= 16 &&
                 (each->bytes & (each->bytes - 1)) == 0 && is_block(self, each->block) &&
                 is_index(each->warp, GX_WARP) && is_count(each->barriers) && each->lanes > 0 &&
                 each->lanes <= G_MAXUINT32;
        /* Offsets count from the first lane's array. Another lane may be in an array below that, so
         * they can be negative. */
        GX_FOR_EACH_LANE (lane, each->lanes)
            sound &= each->offsets[lane] >= -MOST && each->offsets[lane] <= MOST;
    }
    return sound;
}

static gboolean has_blocks(const GxInspection *self)
{
    gboolean sound = TRUE;
    GX_FOR_ALL (GxTracedBlock, each, self->blocks)
        sound &= is_block(self, each->block);
    return sound;
}

static gboolean has_touches(const GxInspection *self)
{
    gboolean sound = TRUE;
    GX_FOR_ALL (GxTouch, each, self->touches) {
        double step = fabs((double)each->step);
        sound &= is_index(each->array, self->arrays->len) && is_block(self, each->block) &&
                 is_index(each->thread, gx_shape_volume(&self->block)) && is_count(each->first) &&
                 is_count(each->count) && is_count(each->width) &&
                 (step + (double)each->width) * MAX((double)each->count, 1) <= (double)MOST;
    }
    return sound;
}

static gboolean has_stretches(const GxInspection *self)
{
    gint64 sum = 0;
    gboolean sound = TRUE;
    GX_FOR_ALL (GxStretch, each, self->stretches)
        sound = sound && is_index(each->array, self->arrays->len) && is_count(each->first) &&
                add_count(&sum, each->count) &&
                is_index(each->use, (GX_WAS_READ | GX_WAS_WRITTEN) + 1);
    return sound;
}

const char *gx_inspection_find_fault(const GxInspection *inspection)
{
    return !inspection->device || gx_device_find_fault(inspection->device) ? "device"
           : !inspection->operation                                        ? "operation"
           : !inspection->variant                                          ? "variant"
           : !inspection->description                                      ? "description"
           : !has_launch(inspection)                                       ? "launch"
           : !has_lines(inspection)                                        ? "lines"
           : !has_arrays(inspection)                                       ? "arrays"
           : !gx_findings_are_valid(inspection->findings)                  ? "findings"
           : !are_requests(inspection, inspection->requests)               ? "requests"
           : !are_requests(inspection, inspection->worst)                  ? "worst"
           : !has_blocks(inspection)                                       ? "blocks"
           : !has_touches(inspection)                                      ? "touches"
           : !has_stretches(inspection)                                    ? "stretches"
                                                                           : NULL;
}
