/* What a worker is told of a job, and of each point. */
#pragma once

#include "core/channel.h"
#include "core/plan.h"

/* The plan of a request's `job`, which is given too. A plan's refusal is the error. */
GxPlan *gx_briefing_read_request(const GxMessage *request, GxJob **job, GCancellable *cancellable,
                                 GError **error);

GxMessage *gx_briefing_of_job(const GxJob *job, const GxSettings *settings);

/* A message of this type with the point, its device and, as a blob, its compiled source if it has
 * one, with the `compile_ms` that this took. A point that its variant cannot do is
 * GX_ERROR_UNAVAILABLE. */
GxMessage *gx_briefing_of_point(const char *type, const GxPoint *point, const GxJob *job,
                                GCancellable *cancellable, GError **error);

/* Adds the same for a second point, as members of `object`. */
gboolean gx_briefing_add_point(GxMessage *briefing, JsonObject *object, const GxPoint *point,
                               const GxJob *job, GCancellable *cancellable, GError **error);
