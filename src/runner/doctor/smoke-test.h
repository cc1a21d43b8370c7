/* Finds out whether a device, library or compiler works, by running or compiling one small
 * point. */
#pragma once

#include "engine/compile/compiler.h"
#include "runner/workers/worker-pool.h"

typedef struct {
    const char *operation, *variant;
    const char *type; /* NULL for the default */
} GxSmokeTest;

/* The simplest built-in kernel. */
extern const GxSmokeTest gx_smoke_test_kernel;

/* Runs the test on a device's id, or on GX_CPU_ID, and checks the result. Returns the name and
 * version of the library that ran, or "", which the caller frees. Returns NULL on failure; the
 * error is GX_ERROR_UNAVAILABLE if the point was skipped. */
char *gx_smoke_test_run(const GxSmokeTest *test, const char *device, GxWorkerPool *pool,
                        GCancellable *cancellable, GError **error);

/* Compiles gx_smoke_test_kernel without the cache, which would hide a compiler that has stopped
 * working. */
gboolean gx_smoke_test_compile(const GxCompiler *compiler, GCancellable *cancellable,
                               GError **error);
