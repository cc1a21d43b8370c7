/* Sends a point's output to the runner, as soon as it exists and before the timing starts. */
#pragma once

#include "common/job/point.h"
#include "common/output/curve.h"
#include "common/protocol/channel.h"

/* Sends any message. If the runner has gone there is nothing left to do, so the process exits. */
void gx_send_or_exit(GxChannel *runner, GxMessage *message);

/* Sends the curve's columns from `first_new` on. */
void gx_send_curve(GxChannel *runner, const GxCurve *curve, guint first_new);

/* Sends the rows that "fetch" lists in `job_body`, the body of the runner's "job" message. */
void gx_send_arrays(GxChannel *runner, JsonObject *job_body, const GxPoint *point,
                    void *const *arrays);

/* `previews` lists GxPreview. `busy_lanes` may be 0. */
void gx_send_previews(GxChannel *runner, const GPtrArray *previews, double busy_lanes);
