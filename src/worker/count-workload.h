/* Serves a "count" request: runs a point's launches on the counter. */
#pragma once

#include "common/protocol/channel.h"
#include "worker/execute/executor.h"

/* Returns a new "workload" message, which has an "error" if the point could not be counted. If a
 * kernel crashes this process, such a message is sent to `runner`. */
GxMessage *gx_count_workload(const GxExecutor *base, GxChannel *runner, const GxMessage *request);
