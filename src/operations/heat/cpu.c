/* The CPU variants of `heat`, compiled once for each vector width and each type, as `real`. */
#define IS_WAVE 0
#include "operations/stencil-common/stencil-cpu.h"

GX_CPU_VARIANT("heat", "cpu", serial);
GX_CPU_VARIANT("heat", "cpu-parallel", parallel);
