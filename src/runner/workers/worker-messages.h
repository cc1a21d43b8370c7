/* What a worker is told of a job, and of each point. */
#pragma once

#include "common/plan/plan.h"
#include "common/protocol/channel.h"

/* The plan of a request's `job`, which is given too. A plan's refusal is the error. */
GxPlan *gx_read_job_request(const GxMessage *request, GxJob **job, GCancellable *cancellable,
                            GError **error);

GxMessage *gx_worker_message_for_job(const GxJob *job, const GxRunSettings *settings);

/* A message of this type with the point, its device and, as a blob, its compiled source if it has
 * one, with the `compile_ms` that this took. A point that its variant cannot do is
 * GX_ERROR_UNAVAILABLE. */
GxMessage *gx_worker_message_for_point(const char *type, const GxPoint *point, const GxJob *job,
                                       GCancellable *cancellable, GError **error);

/* Adds the same for a second point, as members of `object`. */
gboolean gx_worker_message_add_point(GxMessage *message, JsonObject *object, const GxPoint *point,
                                     const GxJob *job, GCancellable *cancellable, GError **error);
