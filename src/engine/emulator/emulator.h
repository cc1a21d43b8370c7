/* The emulator: a back end that runs CUDA C, compiled by g++, on the CPU. It gives results, but no
 * times. */
#pragma once

#include "engine/backend/backend.h"
#include "engine/emulator/grid.h"
#include "engine/host/module-loader.h"

/* Returns a new back end. Its `close` frees it. */
GxBackend *gx_emulator_open(void);

/* These four are for the tracer and the counter, which build on the emulator. */
GxModule *gx_emulator_module(GxProgram *program);
GxRunThread gx_emulator_find_thread_entry(GxProgram *program, const char *entry, GError **error);
gboolean gx_emulator_check_launch(const GxLaunch *launch, GError **error);

/* Call this around a launch. While a kernel runs, its `__constant__` variables are read-only, so
 * that a store to one faults. */
void gx_emulator_protect_constants(GxProgram *program, gboolean is_read_only);

/* These two are for the crash handler. The first is the block that the tracer or the counter is
 * running, or NULL. The second is set when user code has broken the rules of a barrier or a warp
 * operation, for which the emulator raises SIGTRAP. */
extern _Thread_local const GxBlockState *gx_watched_block;
extern const GxGridOutcome *gx_emulator_failure;
