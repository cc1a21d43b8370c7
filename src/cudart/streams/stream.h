/* Streams, and the order that they give to work. */
#pragma once

#include "common/exec/call-log-format.h"
#include "cudart/base/call.h"

typedef struct GxStream GxStream;
typedef struct GxCapture GxCapture;

/* Names a piece of work that has run. {0} names none, and is never pending. */
typedef struct {
    GxStream *stream;
    guint64 number; /* it rises with each piece of work, over all streams */
} GxWorkId;

/* A set of work. It maps each stream to the number of its last work in the set. */
typedef GHashTable GxWorkSet;

/* A stream's handle is the address of this struct, which lasts as long as the program. */
struct GxStream {
    GxLoggedStream logged; /* its name in the call log */
    GxGpu *gpu;
    int priority;
    struct cudaAccessPolicyWindow window;
    gboolean is_default; /* a legacy or a per-thread default stream */
    gboolean is_destroyed;
    GxCallSite destroyed_at;

    guint64 waited;     /* the number of its last work that the host has waited for */
    GxWorkSet *earlier; /* the pending work, of any stream, that its next work comes after */

    GxCapture *capture;    /* or NULL */
    GPtrArray *last_nodes; /* during a capture: the nodes that its next node depends on */
};

/* Returns whether the host has yet to wait for the work. A signal's handler may call it. */
static inline gboolean gx_work_is_pending(GxWorkId work)
{
    return work.stream && work.number > work.stream->waited;
}

GxStream *gx_stream_new(GxGpu *gpu, gboolean is_non_blocking);

/* Returns the stream that a handle names. If there is none, it reports a finding, gives
 * cudaErrorInvalidResourceHandle to the call, and returns NULL. */
GxStream *gx_stream_find(GxCall *call, cudaStream_t handle);

gboolean gx_stream_is_legacy(const GxStream *stream);

/* Destroys all the streams that the program has created on a GPU. */
void gx_streams_reset(const GxGpu *gpu, GxCallSite site);

/* Returns a new, empty set, which g_hash_table_unref() frees. */
GxWorkSet *gx_work_set_new(void);

/* Adds the pending work of `other` to the set. */
void gx_work_set_add(GxWorkSet *set, GxWorkSet *other);

/* Returns whether the set has this work, or later work of the same stream. */
gboolean gx_work_set_has(GxWorkSet *set, GxWorkId work);

gboolean gx_work_set_is_pending(GxWorkSet *set);

/* Returns all the pending work that the stream's next work would come after, by the rules of the
 * legacy default stream too. The stream owns the set, and the caller may add to it. */
GxWorkSet *gx_stream_earlier_work(GxStream *stream);

/* Gives the stream's next piece of work its id. */
GxWorkId gx_stream_add_work(GxStream *stream);

/* These note that the host has waited for a set of work, or for all of a GPU's, and call the
 * hooks. */
void gx_work_set_complete(GxWorkSet *set);
void gx_streams_complete(const GxGpu *gpu);

/* Adds a function that is called whenever some work has stopped being pending. */
void gx_work_add_wait_hook(void (*hook)(void));
