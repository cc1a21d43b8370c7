/* Streams, and the order that they give to work. */
#pragma once

#include "common/exec/call-log-format.h"
#include "cudart/base/call.h"

typedef struct GxStream GxStream;

/* Names a piece of work that has run. {0} names none, and is never pending. */
typedef struct {
    GxStream *stream;
    guint64 number; /* it rises with each piece of work, over all streams */
} GxWorkId;

/* A stream's struct lasts as long as the program, also when the stream is destroyed. */
struct GxStream {
    GxLoggedStream logged; /* its name in the call log */
    GxGpu *gpu;
    guint64 waited; /* the number of its last work that the host has waited for */
};

/* Returns whether the host has yet to wait for the work. A signal's handler may call it. */
static inline gboolean gx_work_is_pending(GxWorkId work)
{
    return work.stream && work.number > work.stream->waited;
}

/* Returns the stream that a handle names. If there is none, it reports a finding, gives
 * cudaErrorInvalidResourceHandle to the call, and returns NULL. */
GxStream *gx_stream_find(GxCall *call, cudaStream_t handle);
