/* The emulated devices. Each has the properties of a real card, from a file in data/profiles. */
#pragma once

#include "common/device/machine.h"

/* Adds the emulator to the machine, once for each profile. */
void gx_emulator_add_devices(GxMachine *machine);
