/* The emulator: CUDA C compiled by g++ and run on the CPU. It has results to give, but no times. */
#pragma once

#include "backend/backend.h"
#include "backend/compiler.h"
#include "backend/module.h"
#include "core/machine.h"

GxBackend *gx_emulator_open(void);

/* For a back end that builds on it. */
GxModule *gx_emulator_module(GxProgram *program);
gboolean gx_emulator_check_launch(const GxLaunch *launch, GError **error);

/* While a kernel runs, its `__constant__` variables are read-only, so that a store to one faults.
 */
void gx_emulator_protect_constants(GxProgram *program, gboolean is_read_only);

GxCompiler *gx_emulator_compiler_new(GError **error);

/* For a user's loops on the CPU, which see the kernels' functions. A source must define
 * `GX_EXPORT void gx_entry(void **arguments)`. */
GxCompiler *gx_emulator_loop_compiler_new(GError **error);

/* What stands before every source that those compile: the common parts, and the rare ones that
 * `code` names; all of them for NULL. The caller frees it. */
char *gx_emulator_prelude(gboolean is_own, const char *code);

/* The limit on static shared memory, which is the same on every card; and how much an image from
 * those compilers has. */
#define GX_STATIC_SHARED_BYTES (48 << 10)
gsize gx_emulator_static_shared_bytes(GBytes *image);

/* Adds the emulator to the machine, once for each profile in data/profiles. */
void gx_emulator_add_devices(GxMachine *machine);
