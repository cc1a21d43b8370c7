/* One point, kept with its code and its arrays for as long as it is live. Nothing here is checked
 * against the reference. */
#pragma once

#include "core/brush.h"
#include "core/plan.h"
#include "ops/host.h"

typedef struct GxStage GxStage;

/* Takes `code` and `device`, which is NULL for the CPU. The point is applied when its output is
 * first needed.
 */
GxStage *gx_stage_new(GxBackend *backend, const GxPoint *point, GxDevice *device, GxCode *code,
                      const GxJob *job, const GxSettings *settings, GError **error);
void gx_stage_free(GxStage *stage);

/* The same point with other values, which leave its code and its arrays' shapes as they are. A
 * field goes on from where it is; any other output is computed again. */
void gx_stage_change(GxStage *stage, const GxPoint *point);

/* Brings the output up to date, and gives a call with the arrays where the CPU can read them. */
gboolean gx_stage_read(GxStage *stage, GxCall *call, GError **error);

/* The rest are for an operation that steps through time. */

typedef struct {
    guint64 steps;
    double ms;
} GxStride;

/* Takes at least one step, and stops at whichever of the limits comes first. `timed` is the part of
 * `taken` that other programs did not delay. */
gboolean gx_stage_advance(GxStage *stage, GxStride limits, GxStride *taken, GxStride *timed,
                          GError **error);

/* Back to the input, at rest. */
gboolean gx_stage_reset(GxStage *stage, GError **error);

gboolean gx_stage_paint(GxStage *stage, const GxBrush *brush, GError **error);
