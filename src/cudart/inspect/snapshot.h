/* Snapshots of the program at chosen launches. A snapshot is a fork() of the loader, which waits
 * for the runner to have its launch counted, traced or previewed. The program does not wait for
 * that. */
#pragma once

#include "cudart/inspect/snapshot-launch.h"

/* Call it just before the launch runs, within the program's call. It takes a snapshot if the launch
 * differs from those before it and the budget allows. Returns the number of the sample that
 * stands for the launch, or 0. Sets `bytes` to the size of the allocations in its arguments. */
guint32 gx_snapshot_before_launch(const GxSnapshotLaunch *launch, double *bytes);

/* Call it when that launch has run. */
void gx_snapshot_after_launch(void);
