// cooperative_groups.h has all that CUDA keeps in this header.
#include "../cooperative_groups.h"
