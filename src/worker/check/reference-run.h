/* Computes a reference for user code, which has no built-in one, by running the same code on the
 * CPU in the sandboxed worker.
 *
 * A formula's reference is its serial loop, in f64 if the point is in f32. A file's reference is
 * the emulator. How far rounding can move a right answer is found by running again with every
 * operation rounded up, and then down. docs/user/checking.md has the bound. */
#pragma once

#include "common/protocol/channel.h"
#include "worker/execute/executor.h"

/* Serves the runner's request for a reference. The request has a "point" with its code, and may
 * have the same in f64 under "precise". Returns a new message, whose "expected" lists each array's
 * type and tolerance, and whose blobs hold the values; or NULL on failure. */
GxMessage *gx_reference_run(const GxExecutor *base, const GxMessage *request, GError **error);

/* Compares the call's arrays with the reference, which the runner has copied into `request`.
 * Returns the index of the array that is furthest off, and sets `stats` to that array's. */
guint gx_reference_compare(const GxInvocation *call, const GxMessage *request, GxErrorStats *stats);
