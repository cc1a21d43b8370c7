/* The emulator: CUDA C compiled by g++ and run on the CPU. It has results to give, but no times. */
#pragma once

#include "backend/backend.h"
#include "backend/compiler.h"
#include "core/machine.h"

GxBackend *gx_emulator_open(void);

GxCompiler *gx_emulator_compiler_new(GError **error);

/* Adds the emulator to the machine, once for each profile in data/profiles. */
void gx_emulator_add_devices(GxMachine *machine);
