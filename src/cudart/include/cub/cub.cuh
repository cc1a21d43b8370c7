// The most used pieces of CUB, written for the emulator. NVIDIA's reference describes them.
#pragma once

#include "../gx/cub-device.hpp"
