/* A reference for code that has none of ours: what the same code gives in the confined worker.
 *
 * A formula's witness is its serial loop, in f64 if the run is in f32; a file's is the emulator.
 * How far rounding can take a right answer is found by running again with every operation rounded
 * up, and then down. docs/checking.md has the bound. */
#pragma once

#include "core/channel.h"
#include "core/plan.h"
#include "ops/host.h"

/* The request has a "point" with its code, and may have another such under "precise". The answer's
 * "expected" and its blobs are the testimony. */
GxMessage *gx_witness_testify(GxBackend *backend, const GxJob *job, const GxSettings *settings,
                              const GxMessage *request, GError **error);

/* Compares the call's arrays with a testimony that has been copied into `request`. The tally is of
 * the array that is furthest off, whose index is given. */
guint gx_witness_check(const GxCall *call, const GxMessage *request, GxTally *tally);
