/* The worker's side of a `live` request. It holds the live points, and carries out the runner's
 * actions on them. */
#pragma once

#include "backend/backend.h"
#include "core/channel.h"
#include "core/plan.h"

typedef struct GxStages GxStages;

GxStages *gx_stages_new(GxBackend *backend, GxJob *job, const GxSettings *settings);
void gx_stages_free(GxStages *stages);

/* Carries out the action that `question` names, and returns the one message that answers it. A
 * failure is reported in the answer. The caller frees it. */
GxMessage *gx_stages_answer(GxStages *stages, const GxMessage *question);
