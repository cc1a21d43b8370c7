#include "common/inspection/inspection-validate.h"

#include <math.h>

/* More than any trace counts or any array holds, yet small enough to be summed and scaled without
 * overflow. */
#define MAX_COUNT ((gint64)1 << 48)

#define LINE_NUMBERS (G_MAXINT + 1.0)

static gboolean is_count(gint64 number)
{
    return number >= 0 && number <= MAX_COUNT;
}

static gboolean is_index(gint64 number, double count)
{
    return number >= 0 && (guint64)number < (guint64)count;
}

static gboolean has_valid_launch(const GxInspection *self)
{
    gboolean valid = self->grid.rank == 3 && self->block.rank == 3 &&
                     gx_shape_volume(&self->block) <= GX_MAX_THREADS &&
                     gx_shape_volume(&self->grid) < 0x1p63 &&
                     (self->wanted.rank == 0 || self->wanted.rank == 3);
    /* `wanted` may be larger than any array. It needs room only for the launch view to round it up
     * to whole pixels. */
    for (guint i = 0; i < self->grid.rank; i++)
        valid &= self->grid.n[i] <= G_MAXINT && gx_shape_at(&self->wanted, i) <= G_MAXINT64 / 2;
    return valid && is_count(self->launch) && is_count(self->launches) &&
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

static gboolean has_valid_lines(const GxInspection *self)
{
    gint64 sum = 0;
    gboolean valid = TRUE;
    GX_FOR_ALL (GxLineCounts, line, self->lines) {
        valid = valid && line->file && is_index(line->line, LINE_NUMBERS) &&
                add_count(&sum, line->passes) && add_count(&sum, line->lanes);
        for (const GxAccessStats *each = line->counts; each < line->counts + GX_N_ACCESS_KINDS;
             each++)
            valid = valid && add_count(&sum, each->requests) && add_count(&sum, each->cost) &&
                    add_count(&sum, each->least) && add_count(&sum, each->bytes) &&
                    add_count(&sum, each->lanes);
    }
    return valid;
}

static gboolean has_valid_arrays(const GxInspection *self)
{
    gboolean valid = TRUE;
    GX_FOR_ALL (GxTracedArray, array, self->arrays)
        valid &= array->name && array->element_bytes > 0 &&
                 gx_shape_volume(&array->shape) * (double)array->element_bytes <= (double)MAX_COUNT;
    return valid;
}

static gboolean is_block(const GxInspection *self, gint64 block)
{
    const guint64 *grid = self->grid.n;
    return (guint64)block < grid[0] * grid[1] * grid[2];
}

static gboolean are_valid_requests(const GxInspection *self, const GArray *requests)
{
    gboolean valid = TRUE;
    GX_FOR_ALL (GxMemoryRequest, each, requests) {
        valid &= is_index(each->line, self->lines->len) &&
                 is_index(each->array, self->arrays->len) &&
                 is_index(each->kind, GX_N_ACCESS_KINDS) && each->bytes > 0 && each->bytes <= 16 &&
                 (each->bytes & (each->bytes - 1)) == 0 && is_block(self, each->block) &&
                 is_index(each->warp, GX_WARP) && is_count(each->barriers) && each->lanes > 0 &&
                 each->lanes <= G_MAXUINT32;
        /* Offsets count from the first lane's array. Another lane may be in an array below that, so
         * they can be negative. */
        GX_FOR_EACH_LANE (lane, each->lanes)
            valid &= each->offsets[lane] >= -MAX_COUNT && each->offsets[lane] <= MAX_COUNT;
    }
    return valid;
}

static gboolean has_valid_blocks(const GxInspection *self)
{
    gboolean valid = TRUE;
    GX_FOR_ALL (GxTracedBlock, each, self->blocks)
        valid &= is_block(self, each->block);
    return valid;
}

static gboolean has_valid_accesses(const GxInspection *self)
{
    gboolean valid = TRUE;
    GX_FOR_ALL (GxThreadAccess, each, self->thread_accesses) {
        double step = fabs((double)each->step);
        valid &= is_index(each->array, self->arrays->len) && is_block(self, each->block) &&
                 is_index(each->thread, gx_shape_volume(&self->block)) && is_count(each->first) &&
                 is_count(each->count) && is_count(each->width) &&
                 (step + (double)each->width) * MAX((double)each->count, 1) <= (double)MAX_COUNT;
    }
    return valid;
}

static gboolean has_valid_ranges(const GxInspection *self)
{
    gint64 sum = 0;
    gboolean valid = TRUE;
    GX_FOR_ALL (GxElementRange, each, self->ranges)
        valid = valid && is_index(each->array, self->arrays->len) && is_count(each->first) &&
                add_count(&sum, each->count) &&
                is_index(each->use, (GX_WAS_READ | GX_WAS_WRITTEN) + 1);
    return valid;
}

gboolean gx_findings_are_valid(const GArray *findings)
{
    gboolean valid = TRUE;
    GX_FOR_ALL (GxFinding, each, findings)
        valid &= each->kind && each->message && each->file && is_index(each->line, LINE_NUMBERS) &&
                 is_index(each->other_line, LINE_NUMBERS) && is_count(each->launch) &&
                 is_count(each->count);
    return valid;
}

const char *gx_inspection_validate(const GxInspection *inspection)
{
    if (!inspection->device || gx_device_validate(inspection->device))
        return "device";
    if (!inspection->operation)
        return "operation";
    if (!inspection->variant)
        return "variant";
    if (!inspection->description)
        return "description";
    if (!has_valid_launch(inspection))
        return "launch";
    if (!has_valid_lines(inspection))
        return "lines";
    if (!has_valid_arrays(inspection))
        return "arrays";
    if (!gx_findings_are_valid(inspection->findings))
        return "findings";
    if (!are_valid_requests(inspection, inspection->requests))
        return "requests";
    if (!are_valid_requests(inspection, inspection->worst))
        return "worst";
    if (!has_valid_blocks(inspection))
        return "blocks";
    if (!has_valid_accesses(inspection))
        return "touches";
    return has_valid_ranges(inspection) ? NULL : "stretches";
}
