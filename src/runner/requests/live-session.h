/* The points of a `live` request. Each stays loaded in its worker, and they take turns to run.
 *
 * A function here that fails with GX_ERROR_INVALID has changed nothing, and the session goes on.
 * Any other error ends the request. */
#pragma once

#include "runner/protocol/request.h"

typedef struct GxLiveSession GxLiveSession;

/* Reads the request's job, and loads the points that its `only` lists, or else all. They stay
 * loaded until gx_worker_pool_end_job(). The caller frees the session with g_free(). */
GxLiveSession *gx_live_session_new(GxRequest *request, GError **error);

/* Refuses unless the points step through time. */
gboolean gx_live_session_check_evolves(const GxLiveSession *session, GError **error);

/* Fails, saying how, if a worker has died while it was idle. */
gboolean gx_live_session_check_workers(GxLiveSession *session, GError **error);

/* Advances all the points by the same number of steps: `steps`, or as many as the first point
 * manages in `ms`. */
gboolean gx_live_session_advance(GxLiveSession *session, guint64 steps, double ms, GError **error);

/* Runs each point for the same time: `ms`, or less if the fastest would take more than `steps`
 * steps in it. */
gboolean gx_live_session_race(GxLiveSession *session, guint64 steps, double ms, GError **error);

/* These handle the control of the same name. The last returns a "values" message, which the caller
 * frees. */
gboolean gx_live_session_reset(GxLiveSession *session, GError **error);
gboolean gx_live_session_paint(GxLiveSession *session, JsonObject *control, GError **error);
gboolean gx_live_session_set(GxLiveSession *session, JsonObject *control, GError **error);
GxMessage *gx_live_session_fetch(GxLiveSession *session, JsonObject *control, GError **error);

/* Returns a "frame" message of all the points, which the caller frees. `view` is the last "view"
 * control, or NULL. */
GxMessage *gx_live_session_frame(GxLiveSession *session, JsonObject *view, GError **error);
