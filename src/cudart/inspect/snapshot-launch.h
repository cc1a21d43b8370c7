/* A launch, as a snapshot of it knows it. */
#pragma once

#include "common/util/shape.h"
#include "cudart/base/call-site.h"
#include "cudart/include/gx/launch.h"

/* A launch from host code that has passed all checks. */
typedef struct {
    const GxCudaKernel *kernel;
    GxShape grid, block;
    gsize shared_bytes;        /* dynamic */
    gsize static_shared_bytes; /* as far as they are known */
    void **arguments;
    GxCallSite site;
    gboolean is_cooperative;
} GxSnapshotLaunch;
