/* A request from the client while it is being served: all that its handler has to work with. */
#pragma once

#include "common/plan/plan.h"
#include "runner/workers/worker-pool.h"

typedef struct {
    GxMessage *message;
    GxChannel *client;
    GCancellable *cancellable;
    GxWorkerPool *pool;    /* only for a request of GX_QUEUE_WORK */
    GAsyncQueue *controls; /* only for a session: its "control" messages, which the handler frees */

    /* These are NULL until the request's job is read, and belong to the request. */
    GxJob *job;
    GxPlan *plan;
    GxMessage *job_message; /* the job, as a worker gets it */
} GxRequest;

/* Sends one of the request's replies to the client. */
gboolean gx_request_reply(const GxRequest *request, GxMessage *reply, GError **error);

/* Plans `job` for this machine, and takes ownership of it even on failure. A job that the plan
 * refuses is a GX_ERROR_INVALID. */
gboolean gx_request_set_job(GxRequest *request, GxJob *job, GError **error);

/* As gx_request_set_job(), with the job in the request's message. */
gboolean gx_request_read_job(GxRequest *request, GError **error);

/* Returns a new message like `job_message`. The request must have its job. */
GxMessage *gx_request_new_job_message(const GxRequest *request);

/* Frees the job, its plan and its message, and nothing else. */
void gx_request_clear_job(GxRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GxRequest, gx_request_clear_job)

/* As gx_worker_pool_get(). The worker has been sent the request's job, if there is one. */
GxWorkerProcess *gx_request_get_worker(const GxRequest *request, const char *device,
                                       GError **error);
