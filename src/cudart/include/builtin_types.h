/* Programs include this name for the types of the runtime API. */
#include "driver_types.h"
