/* The machine that this runner is on: its devices and its compilers. Each is looked for once, and
 * lasts as long as the process; callers free nothing. Any thread may call these functions. */
#pragma once

#include "common/device/machine.h"
#include "common/job/point.h"
#include "engine/compile/compiler-interface.h"

GxMachine *gx_local_machine(void);

/* From now on, the machine has this device, in place of any with its id. Machines and devices that
 * were returned before stay valid and unchanged. */
void gx_local_set_device(const GxDevice *device);

/* Does that with an emulated device for each member of a request's "profiles", which may be
 * NULL. */
gboolean gx_local_add_profiles(JsonObject *profiles, GError **error);

/* Returns NULL for GX_CPU_ID, and for an id that no device has. */
const GxDevice *gx_local_device(const char *id);

typedef enum {
    GX_COMPILER_FOR_C,     /* for built-in CPU variants that are compiled at run time */
    GX_COMPILER_FOR_LOOPS, /* for the CPU variants of a user's formula */
    GX_COMPILER_FOR_KERNELS,
    GX_COMPILER_FOR_LISTINGS, /* NVRTC; for the emulator, it compiles for the profile's card */
} GxCompilerKind;

/* Returns NULL, with an error, if the compiler is missing. `device` is needed for the last two
 * kinds, and may be NULL for the others. */
const GxCompiler *gx_local_compiler(GxCompilerKind kind, const GxDevice *device, GError **error);

/* Returns the emulator with the default profile. */
const GxDevice *gx_local_emulator(void);

/* Returns the same point, to be run on that emulator. */
GxPoint gx_local_on_emulator(GxPoint point);

/* Returns the current readings of a GPU, or of the CPU for any other id. */
GxTelemetry gx_local_telemetry(const char *id);

/* The runner starts its own program as each worker and as the NVRTC compiler. This path leads to
 * the running program even after an upgrade has replaced its file, so both ends are always the same
 * version. */
#define GX_SELF_EXE "/proc/self/exe"
