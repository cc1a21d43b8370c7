/* When a user's code ends this process, the runner is first told what it did, and on which line. */
#pragma once

#include "core/channel.h"
#include "worker/arrays.h"

/* Once, in a worker that runs code on the CPU. */
void gx_autopsy_prepare(GxChannel *runner);

/* A user's code is about to run on these arrays; or, with NULL, it has ended. */
void gx_autopsy_expect(const GxArrays *arrays);
