/* The runner's hold on one worker process. */
#pragma once

#include "core/channel.h"
#include "core/result.h"

typedef struct GxWorkerProcess GxWorkerProcess;

/* Starts one for a GPU's id or for GX_CPU_ID, and waits until it is ready. */
GxWorkerProcess *gx_worker_process_start(const char *device, GCancellable *cancellable,
                                         GError **error);

/* Ending the process is the only way to stop a kernel. This does not wait. */
void gx_worker_process_kill(GxWorkerProcess *worker);

/* Kills it, and waits until its memory and its GPU are free. */
void gx_worker_process_free(GxWorkerProcess *worker);

/* Whether it is alive, and idle with nothing left unsaid. */
gboolean gx_worker_process_is_usable(GxWorkerProcess *worker);

/* A failure of either kills the worker. Unless the cause was a cancellation, the error then says
 * how the process ended. */
gboolean gx_worker_process_send(GxWorkerProcess *worker, GxMessage *message,
                                GCancellable *cancellable, GError **error);
GxMessage *gx_worker_process_receive(GxWorkerProcess *worker, GCancellable *cancellable,
                                     GError **error);

/* Both, for a question with one answer. A cancellation spares a worker that answers soon after. */
GxMessage *gx_worker_process_ask(GxWorkerProcess *worker, GxMessage *question,
                                 GCancellable *cancellable, GError **error);

/* Before each point that it runs. A user's code on the CPU gets a limit on its memory, and makes
 * the worker one not to keep: it may have written anywhere. */
void gx_worker_process_prepare(GxWorkerProcess *worker, const GxPoint *point);
gboolean gx_worker_process_is_tainted(const GxWorkerProcess *worker);

/* Gives the result what has been printed since then, and the line at which the worker died. */
void gx_worker_process_annotate(GxWorkerProcess *worker, GxResult *result);
