/* A variant that is ready to run: its kernels, its CPU function or its library, loaded and then
 * bound to arrays. */
#pragma once

#include "backend/backend.h"
#include "ops/host.h"

typedef struct GxTask GxTask;

/* Fails with GX_ERROR_UNAVAILABLE if the variant cannot do this point. It runs nothing, so the
 * runner can call it too. */
gboolean gx_task_check(const GxPoint *point, GError **error);

/* Takes ownership of `code`, which is NULL for a variant that has no source. Returns NULL on
 * failure. */
GxTask *gx_task_new(GxBackend *backend, const GxPoint *point, GxCode *code, GError **error);
void gx_task_free(GxTask *task);

/* Prepares the variant to run on the call's arrays. The call's point and arrays must last until the
 * variant is unbound or bound again. */
gboolean gx_task_bind(GxTask *task, const GxCall *call, GError **error);
void gx_task_unbind(GxTask *task);

/* Gives a user's `__device__` variables their initial values again. Binding does that too. */
gboolean gx_task_rewind(GxTask *task, GError **error);

/* Copies a user's device variables into the host's arrays of the same names. */
gboolean gx_task_collect(GxTask *task, GError **error);

/* Returns the device address of such a variable and sets `bytes` to its size; or returns NULL. */
void *gx_task_variable(const GxTask *task, const GxPort *port, gsize *bytes);

/* Runs the variant once. On a GPU this may only queue the work. */
gboolean gx_task_run(GxTask *task, GError **error);

/* Gives the result the timeline of one run, if the variant works in several streams. */
gboolean gx_task_trace(GxTask *task, GxResult *result, GError **error);

/* Returns whether the variant runs a library's code. That is known before it is bound. */
gboolean gx_task_calls_library(const GxTask *task);

/* Returns the name and version of that library once the variant is bound, or NULL. */
const char *gx_task_library(const GxTask *task);
