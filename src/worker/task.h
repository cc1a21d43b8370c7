/* A variant made ready to run: loaded code, a function or a library, bound to its arrays. */
#pragma once

#include "backend/backend.h"
#include "ops/host.h"

typedef struct GxTask GxTask;

/* `image` is the compiled source, for a variant that has one. */
GxTask *gx_task_new(GxBackend *backend, const GxPoint *point, GBytes *image, GError **error);
void gx_task_free(GxTask *task);

/* The task keeps the call's point, which must outlive its runs. */
void gx_task_bind(GxTask *task, const GxCall *call);

/* One application, which a device may only queue. It is a GxWorkFunc. */
gboolean gx_task_run(gpointer data, GError **error);

/* The library that it calls, or NULL. */
const char *gx_task_library(const GxTask *task);
