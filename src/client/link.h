/* A runner's process, or the ssh or srun process that leads to it, and the thread that reads its
 * replies. */
#pragma once

#include "client/address.h"
#include "core/channel.h"

typedef struct GxLink GxLink;

/* Receives a reply, or a message from gx_link_status_message(), and takes ownership of it. It is
 * called from other threads. */
typedef void (*GxDeliverFunc)(GxMessage *message, gpointer data);

typedef struct {
    int niceness; /* added to that of a local runner */
    gboolean speaks_english;
    /* The program through which ssh asks for passwords. With NULL, ssh asks in the terminal. */
    const char *askpass;
} GxManners;

/* Starts the process, or returns NULL and an error. `address` and the calling thread must both
 * outlive the result. Cancelling `cancellable` interrupts reading and writing. */
GxLink *gx_link_open(const GxAddress *address, GxManners manners, GxDeliverFunc deliver,
                     gpointer data, GCancellable *cancellable, GError **error);

/* Closes the runner's input and waits for the process to exit. It is killed if it does not. */
void gx_link_close(GxLink *link);

/* Returns FALSE if the runner had already exited. Otherwise a request is sure to get a "done"
 * reply. The caller keeps `message`. */
gboolean gx_link_send(GxLink *link, GxMessage *message);

/* Returns why the runner exited. Valid once gx_runner_process_send() has returned FALSE. */
const char *gx_link_get_reason(const GxLink *link);

/* Returns a new "done" message with the outcome "failed". */
GxMessage *gx_message_new_failure(gint64 id, const char *reason);

/* This environment variable tells gpu-explorer that ssh has started it to ask for a password. */
#define GX_ASKPASS_VARIABLE "GPU_EXPLORER_ASKPASS"
