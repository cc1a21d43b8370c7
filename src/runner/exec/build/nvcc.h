/* Builds a program for a GPU with nvcc, together with the recorder in cudart/include/gx/. */
#pragma once

#include "common/device/device.h"
#include "common/exec/exec-job.h"
#include "engine/compile/compile-result.h"

#include <gio/gio.h>

/* Returns the path of nvcc, which the caller frees; or NULL, with a GX_ERROR_UNAVAILABLE that says
 * what to install. */
char *gx_nvcc_find(GError **error);

/* Returns the executable, from the cache if possible; or NULL. The result's `names` are the folders
 * that have the toolkit's libraries. */
GxCompileResult *gx_nvcc_compile(const GxExecJob *job, const GxDevice *device,
                                 GCancellable *cancellable, GError **error);
