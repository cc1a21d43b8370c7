#define IS_WAVE 0
#include "ops/stencil-loops.h"

GX_CPU_VARIANT("heat", "cpu", serial);
GX_CPU_VARIANT("heat", "cpu-parallel", parallel);
