/* A variant made ready to run: loaded code, a function or a library, bound to its arrays. */
#pragma once

#include "backend/backend.h"
#include "ops/host.h"

typedef struct GxTask GxTask;

/* GX_ERROR_UNAVAILABLE, for a point that its variant cannot do. It needs no worker. */
gboolean gx_task_check(const GxPoint *point, GError **error);

/* Takes `code`, which is NULL for a variant that has no source. */
GxTask *gx_task_new(GxBackend *backend, const GxPoint *point, GxCode *code, GError **error);
void gx_task_free(GxTask *task);

/* The task keeps the call's point and arrays, which must last until it is unbound or bound anew. */
gboolean gx_task_bind(GxTask *task, const GxCall *call, GError **error);
void gx_task_unbind(GxTask *task);

/* Gives a user's `__device__` variables the values that they start with. Binding does that too. */
gboolean gx_task_rewind(GxTask *task, GError **error);

/* Brings those variables into the host's arrays of the same names. */
gboolean gx_task_collect(GxTask *task, GError **error);

/* Where such a variable is on the device. */
void *gx_task_variable(const GxTask *task, const GxPort *port, gsize *bytes);

/* One application, which a device may only queue. */
gboolean gx_task_run(GxTask *task, GError **error);

/* Gives the result the timeline of an application, if the variant works in several streams. */
gboolean gx_task_trace(GxTask *task, GxResult *result, GError **error);

/* Whether it runs a library's code, which is known before it is bound. */
gboolean gx_task_calls_library(const GxTask *task);

/* The library that it calls, or NULL. */
const char *gx_task_library(const GxTask *task);
