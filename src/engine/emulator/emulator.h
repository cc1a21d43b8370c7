/* The emulator: a back end that runs CUDA C, compiled by g++, on the CPU. It gives results, but no
 * times. */
#pragma once

#include "engine/backend/backend.h"
#include "engine/host/module-loader.h"

/* Returns a new back end. Its `close` frees it. */
GxBackend *gx_emulator_open(void);

/* These three are for the tracer and the counter, which build on the emulator. */
GxModule *gx_emulator_module(GxProgram *program);
gboolean gx_emulator_check_launch(const GxLaunch *launch, GError **error);

/* Call this around a launch. While a kernel runs, its `__constant__` variables are read-only, so
 * that a store to one faults. */
void gx_emulator_protect_constants(GxProgram *program, gboolean is_read_only);
