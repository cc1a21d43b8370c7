/* Serves a "count" request: runs a point's launches on the counter. */
#pragma once

#include "common/protocol/channel.h"
#include "worker/execute/executor.h"

/* The counter limits its own steps, but g++ may leave an endless loop with no step in it. So a
 * user's kernel is ended after this long, not counting the waits for a CPU. */
#define GX_COUNT_TIMEOUT_S 5

/* Returns a new "workload" message, which has an "error" if the point could not be counted. If a
 * kernel crashes this process, such a message is sent to `runner`. */
GxMessage *gx_count_workload(const GxExecutor *base, GxChannel *runner, const GxMessage *request);
