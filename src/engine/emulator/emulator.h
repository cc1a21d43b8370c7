/* The emulator: a back end that runs CUDA C, compiled by g++, on the CPU. It gives results, but no
 * times. */
#pragma once

#include "common/device/machine.h"
#include "engine/backend/backend.h"
#include "engine/compile/compiler.h"
#include "engine/host/module-loader.h"

GxBackend *gx_emulator_open(void);

/* These three are for the tracer, which builds on the emulator. */
GxModule *gx_emulator_module(GxProgram *program);
gboolean gx_emulator_check_launch(const GxLaunch *launch, GError **error);

/* Call this around a launch. While a kernel runs, its `__constant__` variables are read-only, so
 * that a store to one faults. */
void gx_emulator_protect_constants(GxProgram *program, gboolean is_read_only);

/* Returns a new compiler of kernels for the emulator and the tracer, or NULL without g++. */
GxCompiler *gx_emulator_compiler_new(GError **error);

/* The same for a user's loops on the CPU, which may call the kernels' functions. A source must
 * define `GX_EXPORT void gx_entry(void **arguments)`. */
GxCompiler *gx_emulator_loop_compiler_new(GError **error);

/* Returns the text that those compilers put before every source: the common parts, and the rare
 * parts that `code` uses, or all parts if `code` is NULL. The caller frees it. */
char *gx_emulator_prelude(gboolean is_user_code, const char *code);

/* The limit on static shared memory, which is the same on every card; and how much of it a compiled
 * image uses. */
#define GX_STATIC_SHARED_BYTES (48 << 10)
gsize gx_emulator_static_shared_bytes(GBytes *image);

/* Adds the emulator to the machine, once for each profile in data/profiles. */
void gx_emulator_add_devices(GxMachine *machine);
