/* The program's end of the conversation with the runner.
 *
 * Threads of its own start the runner, write to it and read from it, so no call here blocks.
 * Replies are handed to the main loop that was current when the client was made. */
#pragma once

#include "core/channel.h"

typedef struct GxClient GxClient;

/* Called for each reply to a request. The last is always a "done", even when the runner has died;
 * the next request then starts a new one. */
typedef void (*GxReplyFunc)(const GxMessage *reply, gpointer data);

GxClient *gx_client_new(void);

/* Runners that start from now on, and their workers, give way to this process when cores are
 * short. */
void gx_client_put_first(GxClient *client);

/* For results that go into JSON or CSV. Call it before the first request. */
void gx_client_keep_to_english(GxClient *client, gboolean is_wanted);

/* No more replies are delivered, and the runner is given a moment to leave. */
void gx_client_free(GxClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxClient, gx_client_free)

/* Takes `message`, and gives the request's id, which is never 0. `func` may be NULL. */
guint gx_client_request(GxClient *client, GxMessage *message, GxReplyFunc func, gpointer data);

/* Takes a "control" for a `live` request. */
void gx_client_control(GxClient *client, guint id, GxMessage *control);

/* Asks the runner to stop. The request's "done" still follows. */
void gx_client_cancel(GxClient *client, guint id);

/* Drops the replies that are still to come. */
void gx_client_forget(GxClient *client, guint id);
