#define IS_WAVE 1
#include "ops/stencil-loops.h"

GX_CPU_VARIANT("wave", "cpu", serial);
GX_CPU_VARIANT("wave", "cpu-parallel", parallel);
