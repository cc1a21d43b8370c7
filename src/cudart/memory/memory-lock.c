#include "cudart/memory/memory-lock.h"

GRecMutex gx_memory_mutex;
