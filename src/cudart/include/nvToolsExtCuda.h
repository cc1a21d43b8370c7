/* The emulator has no driver API, whose objects this header names. */
#include "nvtx3/nvToolsExt.h"
