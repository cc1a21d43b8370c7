/* One point of a `live` request, which keeps its code and its arrays between frames. Its output is
 * never checked against the reference. */
#pragma once

#include "common/output/brush.h"
#include "worker/execute/executor.h"

typedef struct GxLivePoint GxLivePoint;

/* Takes ownership of `code` and of `device`, even on failure. `device` is NULL for the CPU. The
 * point is not run until its output is first needed. */
GxLivePoint *gx_live_point_new(const GxExecutor *base, const GxPoint *point, GxDevice *device,
                               GxCompiledCode *code, GError **error);
void gx_live_point_free(GxLivePoint *live);

/* Changes the point's parameter values, which must leave its code and its arrays' shapes as they
 * are. A simulation goes on from its present state. Any other output is computed again. */
void gx_live_point_change(GxLivePoint *live, const GxPoint *point);

/* Brings the output up to date, and sets `call` to the arrays where the CPU can read them. */
gboolean gx_live_point_read(GxLivePoint *live, GxInvocation *call, GError **error);

/* The rest is for simulations: operations that step through time. */

/* A number of steps, and the time that they take. */
typedef struct {
    guint64 steps;
    double ms;
} GxStepSpan;

/* Takes at least one step, and stops at whichever of the limits comes first. `timed` is set to the
 * part of `taken` that other programs did not delay. */
gboolean gx_live_point_advance(GxLivePoint *live, GxStepSpan limits, GxStepSpan *taken,
                               GxStepSpan *timed, GError **error);

/* Sets the field back to the input, at rest. */
gboolean gx_live_point_reset(GxLivePoint *live, GError **error);

/* Applies a stroke of the brush to the field. */
gboolean gx_live_point_paint(GxLivePoint *live, const GxBrush *brush, GError **error);
