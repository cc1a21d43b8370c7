/* The CPU variants of `wave`, compiled once for each vector width and each type, as `real`. */
#define IS_WAVE 1
#include "operations/stencil-common/stencil-cpu.h"

GX_CPU_VARIANT("wave", "cpu", serial);
GX_CPU_VARIANT("wave", "cpu-parallel", parallel);
