/* The client side of the runner's protocol. It sends requests to one machine's runner, and passes
 * each reply to its request's callback.
 *
 * Separate threads start the runner, write to it and read from it, so only gx_client_free() blocks.
 * Callbacks run in the main context that was current when the client was made. */
#pragma once

#include "common/device/device.h"
#include "program/client/address.h"
#include "program/client/link-status.h"

typedef struct GxClient GxClient;

/* Called for each reply to a request. The last reply is always "done", even if the runner has died.
 * On this computer, the next request then starts a new runner. */
typedef void (*GxReplyFunc)(const GxMessage *reply, gpointer data);

/* Returns a client for this computer. */
GxClient *gx_client_new(void);

/* Copies `address`. If the machine is remote, requests fail until gx_client_connect() is called,
 * and again once the link is lost. */
GxClient *gx_client_new_at(const GxAddress *address);

/* Closes the current link, if there is one, and lets the next request open a new one. */
void gx_client_connect(GxClient *client);

/* Closes the link, which ends its Slurm job or takes that out of the queue. Pending requests
 * fail. */
void gx_client_disconnect(GxClient *client);

const GxAddress *gx_client_get_address(const GxClient *client);
const char *gx_client_get_name(const GxClient *client); /* NULL for this computer */
const GxLinkStatus *gx_client_get_status(const GxClient *client);

/* Returns whether the machine is remote and the link to it is not open. */
gboolean gx_client_is_disconnected(const GxClient *client);

/* Sets the one function that is called whenever the link's status changes. */
void gx_client_watch(GxClient *client, void (*changed)(gpointer data), gpointer data);

/* Makes ssh ask for passwords through `program`, unless the user has set SSH_ASKPASS. */
void gx_client_set_askpass(GxClient *client, const char *program);

/* Lowers the priority of local runners that start from now on, and of their workers, so that this
 * process stays responsive when every core is busy. */
void gx_client_lower_runner_priority(GxClient *client);

/* Makes the runner write its messages in English, for results that go into JSON or CSV. Call it
 * before the first request. */
void gx_client_set_english(GxClient *client, gboolean in_english);

/* From the next request on, the machine has this emulated device, in place of any with its id. The
 * client copies `profile`, which was read from a file. */
void gx_client_add_profile(GxClient *client, const GxDevice *profile);

/* Waits briefly for the runner to exit. No more replies are delivered. */
void gx_client_free(GxClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxClient, gx_client_free)

/* Sends a request, and takes ownership of `message`. Returns the request's id, which is never 0.
 * `func` may be NULL. */
guint gx_client_request(GxClient *client, GxMessage *message, GxReplyFunc func, gpointer data);

/* Sends a "control" message to the "live" or "exec" request `id`. Takes ownership of `control`. */
void gx_client_control(GxClient *client, guint id, GxMessage *control);

/* Asks the runner to stop the request. Its "done" reply still follows. */
void gx_client_cancel(GxClient *client, guint id);

/* Discards the request's remaining replies, so that its callback is not called again. */
void gx_client_forget(GxClient *client, guint id);
