/* A point's arrays in a memory map, for the tracer and the counter. Those run only some of the
 * blocks, so a large array can be filled page by page, as it is used. */
#pragma once

#include "engine/tracer/memory/memory-map.h"
#include "worker/execute/executor.h"

/* The caller sets the first four members, and the others to zero. */
typedef struct {
    const GxExecutor *executor; /* with its point and its loaded variant */
    GxMemoryMap *memory;
    const GxSignature *signature; /* NULL for built-in code */
    gboolean fills_on_demand;

    GxInvocation call;
    gsize host_bytes[GX_MAX_ARRAYS]; /* 0 where the host has no memory of its own */
    GPtrArray *inputs;               /* a GxInputFiller for each large array */
} GxMappedArrays;

/* Makes the arrays, and binds the loaded variant to them. */
gboolean gx_mapped_arrays_bind(GxMappedArrays *arrays, const GxDevice *device, GError **error);

/* Call it once the variant has been freed. */
void gx_mapped_arrays_clear(GxMappedArrays *arrays);
