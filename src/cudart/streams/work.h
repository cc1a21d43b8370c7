/* Work is what a program puts on a stream: a launch, a copy, a set, a library's computation.
 *
 * It runs at once, unless its stream is being captured. On a GPU it would still be pending until
 * the host has waited for it, and gx_work_is_pending() tells which work that is.
 *
 * All of this needs the lock that a call holds. The functions that return an error have given it
 * to the call. */
#pragma once

#include "cudart/streams/saved-work.h"

/* Runs or captures the work, or keeps it for later if a kernel submits it. A GPU that has had a
 * fault runs nothing. Returns an error if the stream cannot take the work. */
cudaError_t gx_stream_submit(GxCall *call, cudaStream_t handle, const GxWork *work);

/* The same for the steps of a graph, an array of GxSavedWork. */
cudaError_t gx_stream_submit_steps(GxCall *call, cudaStream_t handle, GPtrArray *steps);

/* These make the host wait: for a stream, and for all the streams of a GPU. They log the wait, call
 * the hooks, and return the error of a fault in the work, or of waiting during a capture. A
 * blocking copy submits its work, and then waits for stream 0. */
cudaError_t gx_stream_synchronize(GxCall *call, cudaStream_t handle);
cudaError_t gx_gpu_synchronize(GxCall *call, GxGpu *gpu);

/* Call this when the host has waited for some work of a GPU. If that GPU has had a fault, its error
 * becomes sticky, and is returned. */
cudaError_t gx_gpu_return_fault(GxCall *call, GxGpu *gpu);

/* Returns whether work that is submitted to the stream now would be captured. */
gboolean gx_stream_is_capturing(cudaStream_t handle);
