/* A runner's process, or the ssh or srun process that leads to it, and the thread that reads its
 * replies. */
#pragma once

#include "common/protocol/channel.h"
#include "program/client/address.h"

typedef struct GxRunnerProcess GxRunnerProcess;

/* Receives a reply, or a message from gx_link_status_message(), and takes ownership of it. It is
 * called from other threads. */
typedef void (*GxDeliverFunc)(GxMessage *message, gpointer data);

typedef struct {
    int niceness; /* added to that of a local runner */
    gboolean in_english;
    /* The program through which ssh asks for passwords. With NULL, ssh asks in the terminal. */
    const char *askpass;
} GxSpawnOptions;

/* Starts the process, or returns NULL and an error. `address` and the calling thread must both
 * outlive the result. Cancelling `cancellable` interrupts reading and writing. */
GxRunnerProcess *gx_runner_process_start(const GxAddress *address, GxSpawnOptions options,
                                         GxDeliverFunc deliver, gpointer data,
                                         GCancellable *cancellable, GError **error);

/* Closes the runner's input and waits for the process to exit. It is killed if it does not. */
void gx_runner_process_free(GxRunnerProcess *self);

/* Returns FALSE if the runner had already exited. Otherwise a request is sure to get a "done"
 * reply. The caller keeps `message`. */
gboolean gx_runner_process_send(GxRunnerProcess *self, GxMessage *message);

/* Returns why the runner exited. Valid once gx_runner_process_send() has returned FALSE. */
const char *gx_runner_process_get_error(const GxRunnerProcess *self);

/* Returns a new "done" message with the outcome "failed". */
GxMessage *gx_message_new_failure(gint64 id, const char *reason);

/* This environment variable tells gpu-explorer that ssh has started it to ask for a password. */
#define GX_ASKPASS_VARIABLE "GPU_EXPLORER_ASKPASS"
