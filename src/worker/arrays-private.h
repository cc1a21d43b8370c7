/* What arrays.c shares with arrays-changes.c and arrays-guards.c. */
#pragma once

#include "worker/arrays.h"

#define GUARD_BYTES ((gsize)4096)

typedef struct {
    const char *name;
    gsize element_bytes;
    gsize bytes;         /* 0 for one that does not exist */
    char *host, *device; /* the first element, past the guard; each is taken when first needed */
    GxMemory kind;       /* of `host` */
    guint32 poison;
    const GxArraySpec *spec;
    char *before;       /* its contents, if a user's code may change them */
    gboolean is_result; /* the output, or what a user's code has been seen to change */
} Buffer;

struct GxArrays {
    GxBackend *backend;
    GxPoint point;
    guint output;
    Buffer buffers[GX_MAX_ARRAYS];
    Buffer scratch;
    guint32 scratch_guards[2][GUARD_BYTES / 4]; /* as they were found after the last run */
};

#define FOR_EACH_BUFFER(buffer, arrays)                                                            \
    for (__auto_type(buffer) = (arrays)->buffers;                                                  \
         (buffer) <= &(arrays)->buffers[(arrays)->output]; (buffer)++)                             \
        if ((buffer)->bytes > 0)

/* The poison comes in whole words, so an array of bytes is padded to one. */
static inline gsize padded_bytes(const Buffer *buffer)
{
    return (buffer->bytes + 3) / 4 * 4;
}

/* The emulator needs no second copy, unless copying is what the variant is about. */
static inline gboolean works_on_host(const GxPoint *point)
{
    return point->processor == GX_PROCESSOR_GPU
               ? gx_point_shares_memory(point)
               : !point->variant->uploads && !point->variant->downloads;
}
