/* The connection between the program and the runner, and between the runner and a worker. A message
 * is a line of JSON, followed by the binary blobs whose lengths it lists. docs/user/protocol.md
 * describes the messages. */
#pragma once

#include "common/json/json.h"

#include <gio/gio.h>

#define GX_PROTOCOL 1

typedef struct {
    JsonObject *body;
    GPtrArray *blobs; /* GBytes */
    gint64 blobs_us;  /* how long the blobs took to arrive */
} GxMessage;

GxMessage *gx_message_new(const char *type);
void gx_message_free(GxMessage *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxMessage, gx_message_free)

gboolean gx_message_is(const GxMessage *message, const char *type);

/* Returns the id of the request that the message is or answers, or 0 if it has none. */
gint64 gx_message_id(const GxMessage *message);

/* Returns whether a client's message will be answered with a "done". All will, except "cancel" and
 * "control", which only address a request that is under way. */
gboolean gx_message_is_request(const GxMessage *message);

/* Each end first sends a "hello", and checks the protocol version in the other's. */
GxMessage *gx_message_new_hello(void);
gboolean gx_message_check_hello(const GxMessage *message, GError **error);

/* Returns the first blob, which belongs to the message, or NULL. */
GBytes *gx_message_blob(const GxMessage *message);

typedef struct GxChannel GxChannel;

GxChannel *gx_channel_new(GInputStream *input, GOutputStream *output);

/* Takes ownership of `fd`, a connected socket. */
GxChannel *gx_channel_new_for_socket(int fd, GError **error);
void gx_channel_free(GxChannel *channel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxChannel, gx_channel_free)

/* Any thread may send. One thread at a time may receive. Both block. */
gboolean gx_channel_send(GxChannel *channel, GxMessage *message, GCancellable *cancellable,
                         GError **error);

/* Sends `message` as one of the answers to the request `id`. */
gboolean gx_channel_reply(GxChannel *channel, gint64 id, GxMessage *message, GError **error);

/* Returns the next message, which the caller frees, or NULL with an error. At the end of the input
 * the error is G_IO_ERROR_CONNECTION_CLOSED. */
GxMessage *gx_channel_receive(GxChannel *channel, GCancellable *cancellable, GError **error);

/* Receives the first message. Whatever a login script has printed before it is added to `noise`. */
GxMessage *gx_channel_await_hello(GxChannel *channel, GString *noise, GCancellable *cancellable,
                                  GError **error);
