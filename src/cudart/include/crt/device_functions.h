/* The prelude has all that this header declares for device code. */
#include <driver_types.h>
