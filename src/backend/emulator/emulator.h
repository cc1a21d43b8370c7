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

GxCompiler *gx_emulator_compiler_new(GError **error);

/* For a user's loops on the CPU, which see the kernels' functions. A source must define
 * `GX_EXPORT void gx_entry(void **arguments)`. */
GxCompiler *gx_emulator_loop_compiler_new(GError **error);

/* What stands before every source that those compile. */
char *gx_emulator_prelude(gboolean is_own);

/* Adds the emulator to the machine, once for each profile in data/profiles. */
void gx_emulator_add_devices(GxMachine *machine);
