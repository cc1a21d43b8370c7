/* The requests of docs/user/protocol.md that the runner serves, as one table. To add a request,
 * write its handler in this folder, declare it below, and give it a row in request-types.c. */
#pragma once

#include "runner/protocol/request.h"

/* Each queue has one thread, which serves its requests in order. */
typedef enum {
    GX_QUEUE_WORK,    /* whatever uses the workers, which may take long */
    GX_QUEUE_COMPILE, /* so that the editor's messages need not wait for a run */
    GX_QUEUE_QUICK,   /* so that telemetry keeps flowing during a run or a compilation */
    GX_N_QUEUES,
} GxQueue;

/* A handler sends the request's replies, and sets `error`, which is never NULL, if the request is
 * refused, fails or is cancelled. The server then sends the "done". */
typedef gboolean GxRequestHandler(GxRequest *request, GError **error);

typedef struct {
    const char *name;
    GxRequestHandler *handler;
    GxQueue queue;
    /* A session receives "control" messages, and lasts until it is cancelled. So that nothing waits
     * behind it for ever, the next request of GX_QUEUE_WORK cancels it. It must be of that queue.
     */
    gboolean is_session;
    /* An optional request only speeds up later ones. It is skipped during a session, and is
     * cancelled together with any request that waits behind it. */
    gboolean is_optional;
} GxRequestType;

/* The last row has no name. */
extern const GxRequestType gx_request_types[];

GxRequestHandler gx_serve_machine, gx_serve_telemetry, gx_serve_doctor, gx_serve_warm;
GxRequestHandler gx_serve_compile, gx_serve_run, gx_serve_inspect, gx_serve_live;
GxRequestHandler gx_serve_calibrate, gx_serve_exec;
