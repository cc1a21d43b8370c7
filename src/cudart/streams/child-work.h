/* The work that kernels submit. It runs when all the blocks of its parent grid have ended, and
 * before the parent counts as complete. */
#pragma once

#include "cudart/streams/saved-work.h"

/* Keeps work that the calling kernel submits. */
void gx_child_work_add(const GxCall *call, cudaStream_t stream, const GxWork *work);

/* Runs what the grid that has just ended has submitted, and all that this submits in turn. After a
 * fault, which may be the parent's `error`, it drops the rest. Returns the first fault's error. */
cudaError_t gx_child_work_run(const GxWorkRun *parent, cudaError_t error);
