/* The back end for a real GPU. It makes a context, so it belongs in a disposable process. */
#pragma once

#include "backend/backend.h"

GxBackend *gx_cuda_open(int ordinal, GError **error);
