/* Work is what a program puts on a stream: a launch, a copy, a set, a library's computation.
 *
 * It runs at once, unless its stream is being captured. On a GPU it would still be pending until
 * the host has waited for it, and gx_work_is_pending() tells which work that is.
 *
 * All of this needs the lock that a call holds, except gx_work_is_pending(). */
#pragma once

#include "cudart/base/call.h"
#include "cudart/streams/stream.h"

/* What is known of one run of a piece of work. */
typedef struct {
    GxCall *call;     /* the call that makes it run, which may be cudaGraphLaunch() */
    const char *name; /* the name and the line of the call that submitted it */
    GxCallSite site;
    GxStream *stream;
    GxWorkId id;
    gboolean in_graph;
} GxWorkRun;

typedef struct {
    enum cudaGraphNodeType kind; /* the node that it becomes in a graph */
    /* Does the work, and logs it. Returns cudaSuccess, or the sticky error of a fault. */
    cudaError_t (*run)(const GxWorkRun *run, void *data);
    /* A graph keeps a copy of these bytes, and runs it any number of times. So they must hold all
     * that the work needs, and point to nothing that is temporary. */
    void *data;
    size_t size;
} GxWork;

/* Runs or captures the work. A GPU that has had a fault runs nothing. Returns an error if the
 * stream cannot take the work, having passed it to gx_call_return(). */
cudaError_t gx_stream_submit(GxCall *call, cudaStream_t stream, const GxWork *work);

/* These make the host wait: for a stream, and for all the streams of a GPU. They log the wait, call
 * the hooks, and return the error of a fault in the work, or of waiting during a capture, having
 * passed it to gx_call_return(). A blocking copy submits its work, and then waits for stream 0. */
cudaError_t gx_stream_synchronize(GxCall *call, cudaStream_t stream);
cudaError_t gx_gpu_synchronize(GxCall *call, GxGpu *gpu);

/* Adds a function that is called whenever some work has stopped being pending. */
void gx_work_add_wait_hook(void (*hook)(void));

/* Returns whether work that is submitted to the stream now would be captured. */
gboolean gx_stream_is_capturing(cudaStream_t stream);
