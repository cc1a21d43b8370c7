/* The worker's side of a `live` request: carries out the runner's actions on the live points. */
#pragma once

#include "common/output/live-output.h"
#include "common/protocol/channel.h"
#include "worker/live/live-point.h"

/* The live points, in the slots that the runner chose for them. It starts as all zeros. */
typedef struct {
    GxLivePoint *points[GX_MAX_LIVE_POINTS];
} GxLiveHandler;

/* Frees the points. */
void gx_live_handler_clear(GxLiveHandler *handler);

/* Carries out the action that `question` names, and returns the one message that answers it. A
 * failure is reported in the answer. The caller frees it. */
GxMessage *gx_live_handler_answer(GxLiveHandler *handler, const GxExecutor *base,
                                  const GxMessage *question);
