/* What this runner's computer has, found once, and the compilers for it. */
#pragma once

#include "backend/compiler.h"
#include "core/machine.h"

GxMachine *gx_probe_machine(void);

typedef enum {
    GX_COMPILER_FOR_C,     /* our CPU variants that have sources */
    GX_COMPILER_FOR_LOOPS, /* a user's */
    GX_COMPILER_FOR_KERNELS,
    GX_COMPILER_FOR_LISTINGS, /* NVRTC, which for the emulator aims at the card of its profile */
} GxCompilerKind;

/* `device` is for the last two kinds. */
const GxCompiler *gx_probe_compiler(GxCompilerKind kind, const GxDevice *device, GError **error);

/* The emulator that wears the default profile. */
const GxDevice *gx_probe_emulator(void);

/* The emulator's readings are the CPU's. */
GxTelemetry gx_probe_telemetry(const char *id);

/* The runner's own program is also every worker and the NVRTC child. This path still leads to it
 * after an upgrade has replaced its file, so they always speak the same messages. */
#define GX_OWN_PROGRAM "/proc/self/exe"
