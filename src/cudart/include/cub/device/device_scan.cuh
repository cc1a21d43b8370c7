#include "../../gx/cub-device.hpp"
