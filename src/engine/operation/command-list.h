/* A command list holds the launches, copies and clears of one invocation of a GPU variant, in
 * order. An operation writes the list once for a point, and the worker runs it for every timed
 * sample, so none of the operation's host work is timed.
 *
 * The functions that write a list report no errors. The list keeps the first one, for
 * gx_command_list_check(). */
#pragma once

#include "common/result/result.h"
#include "engine/backend/backend.h"
#include "engine/operation/compiled-code.h"

typedef struct GxCommandList GxCommandList;

typedef struct {
    const char *entry;   /* NULL for the operation's */
    GxShape grid, block; /* rank 0 for the point's */
    gsize shared_bytes;  /* dynamic shared memory */
    GxKernelValue arguments[GX_MAX_ARGUMENTS];
} GxKernelCall;

/* Returns the value of a kernel argument of type `real`, in a run of `type`. */
GxKernelValue gx_kernel_real(GxType type, double value);

/* Returns the launch that the description gives: its entry and arguments, with the point's grid and
 * block. Change what differs, and pass it to gx_command_list_launch(). */
GxKernelCall gx_command_list_default_call(const GxCommandList *list);

/* Adds a launch. If `call` is NULL, it is the default one. */
void gx_command_list_launch(GxCommandList *list, const GxKernelCall *call);

/* Adds a command that sets device memory to zero. `bytes` must be a multiple of 4. */
void gx_command_list_clear(GxCommandList *list, void *memory, gsize bytes);

void gx_command_list_copy(GxCommandList *list, void *to, const void *from, gsize bytes,
                          GxCopy direction);

/* Sends the commands that follow to a stream from 1 to GX_MAX_STREAMS, or to the default stream,
 * 0. */
void gx_command_list_use_stream(GxCommandList *list, guint stream);

/* The next three functions act at once, not each time that the list runs, so they are not timed. */

/* Fills a `__constant__` or `__device__` variable of the source. */
void gx_command_list_set_symbol(GxCommandList *list, const char *name, const void *data,
                                gsize bytes);

/* Returns device memory that holds a copy of `data`. It belongs to the list. */
const void *gx_command_list_constant_data(GxCommandList *list, const void *data, gsize bytes);

/* Returns a cudaTextureObject_t over device memory, for tex2D(). It belongs to the list. */
GxKernelValue gx_command_list_texture(GxCommandList *list, const GxTexture *texture);

/* The rest is for the worker. `program` and `code` are NULL for a variant that has no kernels. They
 * and `point` must outlive the list. */
GxCommandList *gx_command_list_new(GxBackend *backend, GxProgram *program,
                                   const GxCompiledCode *code, const GxPoint *point,
                                   const GxKernelValue *described_arguments);
void gx_command_list_free(GxCommandList *list);

/* Returns FALSE, with the first error, if writing the list failed. */
gboolean gx_command_list_check(const GxCommandList *list, GError **error);

/* Queues every command on the device. */
gboolean gx_command_list_run(GxCommandList *list, GError **error);

/* If the list uses several streams, runs it once more and stores in the result's timeline when each
 * command ran. */
gboolean gx_command_list_time_steps(GxCommandList *list, GxResult *result, GError **error);
