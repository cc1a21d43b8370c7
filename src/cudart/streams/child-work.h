/* The work that kernels submit. It runs when all the blocks of its parent grid have ended, and
 * before the parent counts as complete; or earlier, if a thread of the parent waits for it. */
#pragma once

#include "cudart/streams/saved-work.h"

/* Keeps work that the calling kernel submits. */
void gx_child_work_add(const GxCall *call, cudaStream_t stream, const GxWork *work);

/* Call this before a grid of the host's runs. */
void gx_child_work_begin(const GxWorkRun *parent);

/* Runs what that grid has submitted, and all that this submits in turn. After a fault, which may be
 * the parent's `error`, it drops the rest. Returns the first fault's error. */
cudaError_t gx_child_work_end(cudaError_t error);

/* For a kernel's thread, with no call's lock held: runs what its block has submitted. Shared memory
 * belongs to a host thread, so this uses another one, on which it calls `before` first and `after`
 * last, with `data`. Returns cudaErrorSyncDepthExceeded, or the error of a fault, after which the
 * caller must end its launch. */
cudaError_t gx_child_work_wait(void (*before)(void *data), void (*after)(void *data), void *data);
