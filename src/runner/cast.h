/* The points that a `live` request holds in their workers, and whose turn it is.
 *
 * An error of the code GX_ERROR_INVALID has changed nothing. Any other ends the request. */
#pragma once

#include "runner/pool.h"

typedef struct GxCast GxCast;

/* Loads the points that the request's `only` lists. They stay until the pool's job ends. */
GxCast *gx_cast_new(const GxMessage *request, GxPool *pool, GCancellable *cancellable,
                    GError **error);
void gx_cast_free(GxCast *cast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCast, gx_cast_free)

/* Refuses unless the points step through time. */
gboolean gx_cast_check_evolves(const GxCast *cast, GError **error);

/* Ends with the error if a worker has died while it was idle. */
gboolean gx_cast_check_workers(GxCast *cast, GError **error);

/* All take the same steps: `steps`, or as many as the first manages in `ms`. */
gboolean gx_cast_advance(GxCast *cast, guint64 steps, double ms, GError **error);

/* Each gets the same time, in turns: `ms`, or less if the fastest would take more than `steps`. */
gboolean gx_cast_race(GxCast *cast, guint64 steps, double ms, GError **error);

/* These carry out the control of the same name. */
gboolean gx_cast_reset(GxCast *cast, GError **error);
gboolean gx_cast_paint(GxCast *cast, JsonObject *control, GError **error);
gboolean gx_cast_set(GxCast *cast, JsonObject *control, GError **error);
GxMessage *gx_cast_fetch(GxCast *cast, JsonObject *control, GError **error);

/* A "frame" of all the points, as the last "view" control asked for it. That may be NULL. */
GxMessage *gx_cast_frame(GxCast *cast, JsonObject *view, GError **error);
