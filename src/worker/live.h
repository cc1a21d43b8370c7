/* The worker's side of a `live` request. Each of the runner's questions has one answer. */
#pragma once

#include "backend/backend.h"
#include "core/channel.h"
#include "core/plan.h"

typedef struct GxStages GxStages;

GxStages *gx_stages_new(GxBackend *backend, GxJob *job, const GxSettings *settings);
void gx_stages_free(GxStages *stages);

GxMessage *gx_stages_answer(GxStages *stages, const GxMessage *question);
