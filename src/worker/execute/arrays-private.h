/* The layout of GxArrays, for the files that implement arrays.h. */
#pragma once

#include "worker/execute/arrays.h"

#define PAGE_BYTES 4096
#define GUARD_BYTES ((gsize)4096)

typedef struct {
    const char *name;
    gsize element_bytes;
    gsize bytes; /* 0 for an array that this point does not have */
    /* The first element, past the guard zone; each is allocated when first needed. */
    char *host, *device;
    GxMemory kind; /* of `host` */
    guint32 poison;
    const GxArraySpec *spec;
    char *before;       /* a copy of its initial contents, if user code may change them */
    gboolean is_result; /* it is the output, or user code has been seen to change it */
} Buffer;

struct GxArrays {
    GxBackend *backend;
    GxPoint point;
    const GxJob *job;
    guint64 seed;
    guint output;
    Buffer buffers[GX_MAX_ARRAYS];
    Buffer scratch;
    guint32 scratch_guards[2][GUARD_BYTES / 4]; /* as they were found after the last run */
};

#define FOR_EACH_BUFFER(buffer, arrays)                                                            \
    for (__auto_type(buffer) = (arrays)->buffers;                                                  \
         (buffer) <= &(arrays)->buffers[(arrays)->output]; (buffer)++)                             \
        if ((buffer)->bytes > 0)

/* The poison comes in whole words, so an array of bytes is padded to a multiple of four. */
static inline gsize padded_bytes(const Buffer *buffer)
{
    return (buffer->bytes + 3) / 4 * 4;
}

/* Returns whether the code runs on the host's arrays. The emulator needs no second copy of them,
 * unless the variant is about copying. */
static inline gboolean works_on_host(const GxPoint *point)
{
    return point->processor == GX_PROCESSOR_GPU
               ? gx_point_shares_memory(point)
               : !point->variant->uploads && !point->variant->downloads;
}
