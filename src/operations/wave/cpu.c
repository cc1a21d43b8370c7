#define IS_WAVE 1
#include "operations/stencil-common/stencil-cpu.h"

GX_CPU_VARIANT("wave", "cpu", serial);
GX_CPU_VARIANT("wave", "cpu-parallel", parallel);
