/* One point of a `live` request, which keeps its code and its arrays between frames. Its output is
 * never checked against the reference. */
#pragma once

#include "core/brush.h"
#include "core/plan.h"
#include "ops/host.h"

typedef struct GxStage GxStage;

/* Takes ownership of `code` and of `device`, even on failure. `device` is NULL for the CPU. The
 * point is not run until its output is first needed. */
GxStage *gx_stage_new(GxBackend *backend, const GxPoint *point, GxDevice *device, GxCode *code,
                      const GxJob *job, const GxSettings *settings, GError **error);
void gx_stage_free(GxStage *stage);

/* Gives the point other parameter values, which must leave its code and its arrays' shapes as they
 * are. A simulation goes on from its present state. Any other output is computed again. */
void gx_stage_change(GxStage *stage, const GxPoint *point);

/* Brings the output up to date, and sets `call` to the arrays where the CPU can read them. */
gboolean gx_stage_read(GxStage *stage, GxCall *call, GError **error);

/* The rest is for simulations: operations that step through time. */

typedef struct {
    guint64 steps;
    double ms;
} GxStride;

/* Takes at least one step, and stops at whichever of the limits comes first. `timed` is set to the
 * part of `taken` that other programs did not delay. */
gboolean gx_stage_advance(GxStage *stage, GxStride limits, GxStride *taken, GxStride *timed,
                          GError **error);

/* Sets the field back to the input, at rest. */
gboolean gx_stage_reset(GxStage *stage, GError **error);

/* Applies a stroke of the brush to the field. */
gboolean gx_stage_paint(GxStage *stage, const GxBrush *brush, GError **error);
