/* The process that holds a snapshot. It answers the runner's questions, each in a child of its own,
 * so that the snapshot never changes and no fault can end it.
 *
 * A question is "count", "trace" or "arguments". Its answers end with "ended", which has the
 * child's `processor_ms`. A "cancel" ends the child early. The process ends when the runner closes
 * the socket. */
#pragma once

#include "cudart/inspect/snapshot-launch.h"

#include <sys/types.h>

/* Forks the process, and sends the runner's end of its socket over GX_LOADER_SNAPSHOTS_FD. Returns
 * its id, or -1. The launch's grid and block must have three axes. */
pid_t gx_snapshot_process_start(const GxSnapshotLaunch *launch);
