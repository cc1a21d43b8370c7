/* The worker's side of a `live` request. It holds the live points, and carries out the runner's
 * actions on them. */
#pragma once

#include "common/plan/plan.h"
#include "common/protocol/channel.h"
#include "engine/backend/backend.h"

typedef struct GxLiveHandler GxLiveHandler;

GxLiveHandler *gx_live_handler_new(GxBackend *backend, GxJob *job, const GxRunSettings *settings);
void gx_live_handler_free(GxLiveHandler *handler);

/* Carries out the action that `question` names, and returns the one message that answers it. A
 * failure is reported in the answer. The caller frees it. */
GxMessage *gx_live_handler_answer(GxLiveHandler *handler, const GxMessage *question);
