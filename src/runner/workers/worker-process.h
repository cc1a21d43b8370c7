/* Starts one worker process, exchanges messages with it, and explains how it ended. */
#pragma once

#include "common/protocol/channel.h"
#include "common/result/result.h"

typedef struct GxWorkerProcess GxWorkerProcess;

/* Starts a worker for a GPU's id or for GX_CPU_ID, and waits until it is ready. */
GxWorkerProcess *gx_worker_process_start(const char *device, GCancellable *cancellable,
                                         GError **error);

/* Ending the process is the only way to stop a kernel. This does not wait. */
void gx_worker_process_kill(GxWorkerProcess *worker);

/* Kills the worker, and waits until its memory and its GPU are free. */
void gx_worker_process_free(GxWorkerProcess *worker);

/* Returns whether the worker is alive, and has sent nothing that is still unread. */
gboolean gx_worker_process_is_usable(GxWorkerProcess *worker);

/* If sending or receiving fails, the worker is killed. Unless the cause was a cancellation, the
 * error then says how the process ended. A worker that reports "backend_lost" can run no more
 * kernels, and is killed too. The caller frees a received message. */
gboolean gx_worker_process_send(GxWorkerProcess *worker, GxMessage *message,
                                GCancellable *cancellable, GError **error);
GxMessage *gx_worker_process_receive(GxWorkerProcess *worker, GCancellable *cancellable,
                                     GError **error);

/* Sends a question and returns its one answer. An answer with an "error" member is a
 * GX_ERROR_FAILED. After a cancellation, a worker that answers soon is not killed. */
GxMessage *gx_worker_process_ask(GxWorkerProcess *worker, GxMessage *question,
                                 GCancellable *cancellable, GError **error);

/* Call this before each point. It discards what the worker has printed so far. A user's code on the
 * CPU gets a limit on its memory, and taints the worker: the code may have written anywhere, so the
 * worker is not kept for the next job. */
void gx_worker_process_prepare(GxWorkerProcess *worker, const GxPoint *point);
gboolean gx_worker_process_is_tainted(const GxWorkerProcess *worker);

/* Adds to the result what the worker has printed since gx_worker_process_prepare(), and the line at
 * which it crashed. */
void gx_worker_process_annotate(GxWorkerProcess *worker, GxResult *result);
