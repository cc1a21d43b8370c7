/* What the calls that copy memory share. */
#pragma once

#include "cudart/base/call.h"
#include "cudart/memory/bulk-memory.h"

typedef struct {
    GxRows to, from;
    GxBulkExtent extent;
    enum cudaMemcpyKind kind;
    gboolean is_async;
    gboolean is_to_symbol, is_from_symbol;
    gsize to_object_bytes, from_object_bytes; /* see GxMemoryRange */
} GxCopyRequest;

/* Returns the request for a plain copy of so many bytes. */
GxCopyRequest gx_copy_request(void *to, const void *from, gsize bytes, enum cudaMemcpyKind kind,
                              gboolean is_async);

/* Checks the copy, submits it, and waits for it where CUDA does. Returns the call's result. */
cudaError_t gx_copy_submit(GxCall *call, GxCopyRequest request, cudaStream_t stream);
