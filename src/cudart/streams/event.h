/* Events. The functions that return an error have given it to the call. */
#pragma once

#include "cudart/streams/stream.h"

/* An event's handle is the address of this struct, which lasts as long as the program. */
typedef struct {
    GxGpu *gpu;
    unsigned flags;
    gboolean is_destroyed;
    GxCallSite destroyed_at;

    /* Its last recording. */
    guint32 logged;     /* the number in the call log, or 0 if it has not been recorded */
    GxWorkSet *earlier; /* the work that it comes after */
    guint64 capture;    /* the id of the capture in which it was recorded, or 0 */
    GPtrArray *nodes;   /* the nodes of that capture that it comes after */
} GxCudaEvent;

GxCudaEvent *gx_event_new(GxGpu *gpu, unsigned flags);
void gx_event_destroy(GxCudaEvent *event, GxCallSite site);

/* Destroys all the events of a GPU. */
void gx_events_reset(const GxGpu *gpu, GxCallSite site);

/* Returns the event that a handle names. If there is none, it reports a finding, gives
 * cudaErrorInvalidResourceHandle to the call, and returns NULL. */
GxCudaEvent *gx_event_find(GxCall *call, cudaEvent_t handle);

/* Record the event in a stream, and make a stream wait for it. During a capture they only order its
 * nodes, unless `is_external` asks for a node that uses the event whenever the graph runs. */
cudaError_t gx_event_record(GxCall *call, GxCudaEvent *event, cudaStream_t handle,
                            gboolean is_external);
cudaError_t gx_event_wait_in_stream(GxCall *call, GxCudaEvent *event, cudaStream_t handle,
                                    gboolean is_external);

/* Makes the host wait for the event. */
cudaError_t gx_event_synchronize(GxCall *call, GxCudaEvent *event);
