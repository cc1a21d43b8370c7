/* One application of a GPU variant, written down: its launches, copies and clearings in order.
 * An operation writes the script once for a point, and the worker plays it for every sample. */
#pragma once

#include "backend/backend.h"
#include "core/result.h"
#include "ops/code.h"

typedef struct GxScript GxScript;

typedef struct {
    const char *entry;   /* NULL for the operation's */
    GxShape grid, block; /* rank 0 for the point's */
    gsize shared_bytes;  /* dynamic shared memory */
    GxKernelValue arguments[GX_MAX_ARGUMENTS];
} GxKernelCall;

/* A kernel's argument of type `real`. */
GxKernelValue gx_kernel_real(GxType type, double value);

/* The launch that the description gives: its entry and arguments, in the point's grid and block.
 * Change what differs, and hand it to gx_script_launch(). */
GxKernelCall gx_script_described_call(const GxScript *script);

void gx_script_launch(GxScript *script, const GxKernelCall *call);

/* Sets device memory to zero. `bytes` is a multiple of 4. */
void gx_script_clear(GxScript *script, void *memory, gsize bytes);

void gx_script_copy(GxScript *script, void *to, const void *from, gsize bytes, GxCopy direction);

/* What is added from here on goes to a stream from 1 to GX_MAX_STREAMS, or to the default, 0. */
void gx_script_use_stream(GxScript *script, guint stream);

/* The next three act at once, not at each playing, and so are outside the time. */

/* Fills a `__constant__` or `__device__` variable of the source. */
void gx_script_set_symbol(GxScript *script, const char *name, const void *data, gsize bytes);

/* Device memory that holds a copy of `data`, for as long as the script lasts. */
const void *gx_script_table(GxScript *script, const void *data, gsize bytes);

/* A cudaTextureObject_t over device memory, for tex2D(). */
GxKernelValue gx_script_texture(GxScript *script, const GxTexture *texture);

/* For the worker. `program` and `code` are NULL for a variant with no kernels. */
GxScript *gx_script_new(GxBackend *backend, GxProgram *program, const GxCode *code,
                        const GxPoint *point, const GxKernelValue *described_arguments);
void gx_script_free(GxScript *script);

/* Gives the first error of the writing. */
gboolean gx_script_check(const GxScript *script, GError **error);

/* Queues every step. */
gboolean gx_script_play(GxScript *script, GError **error);

/* Plays a script that uses several streams once more, and notes when each step ran. */
gboolean gx_script_trace(GxScript *script, GxResult *result, GError **error);
