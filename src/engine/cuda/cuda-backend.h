/* The back end for a real GPU. It creates a CUDA context, so only a worker may open it. */
#pragma once

#include "engine/backend/backend.h"

/* Returns the back end for device cuda:`ordinal`, or NULL. Its `close` frees it. */
GxBackend *gx_cuda_open(int ordinal, GError **error);
