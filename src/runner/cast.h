/* The points of a `live` request. Each stays loaded in its worker, and they take turns to run.
 *
 * After a GX_ERROR_INVALID nothing has changed. Any other error ends the request. */
#pragma once

#include "runner/pool.h"

typedef struct GxCast GxCast;

/* Loads the points that the request's `only` lists, or else all. They stay loaded until
 * gx_pool_end_job(). */
GxCast *gx_cast_new(const GxMessage *request, GxPool *pool, GCancellable *cancellable,
                    GError **error);
void gx_cast_free(GxCast *cast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCast, gx_cast_free)

/* Refuses unless the points step through time. */
gboolean gx_cast_check_evolves(const GxCast *cast, GError **error);

/* Fails, saying how, if a worker has died while it was idle. */
gboolean gx_cast_check_workers(GxCast *cast, GError **error);

/* Advances all the points by the same number of steps: `steps`, or as many as the first point
 * manages in `ms`. */
gboolean gx_cast_advance(GxCast *cast, guint64 steps, double ms, GError **error);

/* Runs each point for the same time: `ms`, or less if the fastest would take more than `steps`
 * steps in it. */
gboolean gx_cast_race(GxCast *cast, guint64 steps, double ms, GError **error);

/* These handle the control of the same name. The last returns a "values" message, which the caller
 * frees. */
gboolean gx_cast_reset(GxCast *cast, GError **error);
gboolean gx_cast_paint(GxCast *cast, JsonObject *control, GError **error);
gboolean gx_cast_set(GxCast *cast, JsonObject *control, GError **error);
GxMessage *gx_cast_fetch(GxCast *cast, JsonObject *control, GError **error);

/* Returns a "frame" message of all the points, which the caller frees. `view` is the last "view"
 * control, or NULL. */
GxMessage *gx_cast_frame(GxCast *cast, JsonObject *view, GError **error);
