#include "../../gx/cub-collectives.hpp"
