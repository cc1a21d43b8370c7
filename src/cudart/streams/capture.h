/* Stream capture, which puts the work of some streams into a graph and does not run it. */
#pragma once

#include "cudart/streams/graph.h"

struct GxCapture {
    guint64 id;
    GxGraph *graph;
    GPtrArray *streams; /* the first began it, and the others joined it by waiting for events */
    gboolean is_invalid;
};

/* The stream must not be in a capture. */
void gx_capture_begin(GxStream *stream);

/* Ends the capture that this stream began. Returns its graph, which the caller owns; or NULL, with
 * an error given to the call. */
GxGraph *gx_capture_end(GxCall *call, GxStream *stream);

/* Adds a node, which takes `steps`, to the stream's capture. */
cudaError_t gx_capture_add(GxCall *call, GxStream *stream, enum cudaGraphNodeType kind,
                           GPtrArray *steps);

/* Returns the capture with this id, or NULL if it has ended. */
GxCapture *gx_capture_find(guint64 id);

/* Makes the stream's next node depend on these nodes of a capture, which the stream joins. */
cudaError_t gx_capture_wait(GxCall *call, GxStream *stream, GxCapture *capture, GPtrArray *nodes);

/* Makes a capture invalid because of this call. Gives `error` to the call, and returns it. */
cudaError_t gx_capture_invalidate(GxCall *call, GxCapture *capture, cudaError_t error);

/* These return an error, which they have given to the call, if a capture forbids it: to use this
 * stream outside a capture, and to wait for the whole GPU. */
cudaError_t gx_capture_check_stream(GxCall *call, GxStream *stream);
cudaError_t gx_capture_check_gpu(GxCall *call, const GxGpu *gpu);
