#define IS_WAVE 0
#include "operations/stencil-common/stencil-cpu.h"

GX_CPU_VARIANT("heat", "cpu", serial);
GX_CPU_VARIANT("heat", "cpu-parallel", parallel);
