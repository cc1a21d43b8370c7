/* What this runner's computer has, found once, and the compilers for it. */
#pragma once

#include "backend/compiler.h"
#include "core/machine.h"

GxMachine *gx_probe_machine(void);

/* For a device's kernels or, with NULL, for CPU variants. Only one thread may ask. */
const GxCompiler *gx_probe_compiler(const GxDevice *device, GError **error);

/* The emulator's readings are the CPU's. */
GxTelemetry gx_probe_telemetry(const char *id);

/* The runner's own program is also every worker and the NVRTC child. This path still leads to it
 * after an upgrade has replaced its file, so they always speak the same messages. */
#define GX_OWN_PROGRAM "/proc/self/exe"
