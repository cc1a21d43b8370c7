/* The part of the CUDA back end that allocates, fills and copies memory, and binds textures. */
#pragma once

#include "engine/backend/backend.h"

/* Sets those functions in `backend`. The driver must be open. */
void gx_cuda_add_memory_functions(GxBackend *backend, int device);
