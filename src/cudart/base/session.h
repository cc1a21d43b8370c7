/* What the runner has told the loader, and the channel between the two.
 *
 * The runner's first message is "start". Its blob is the program's library, and its members are
 * `device`, `gpus`, `no_inspect`, and `code`, with the text of each of its files under the file's
 * base name. The program's arguments are the loader's own. */
#pragma once

#include "common/device/device.h"
#include "common/protocol/channel.h"

/* The loader's descriptor for the channel. */
#define GX_LOADER_CHANNEL_FD 3

typedef struct {
    GxChannel *runner;
    GxMessage *start;
    GxDevice *device; /* the profile that every emulated GPU has */
    int n_gpus;
    gboolean inspects;
} GxLoaderSession;

/* Set once, before any of the program's code runs. */
extern GxLoaderSession gx_session;

/* Receives the "start" message, and fills in gx_session. */
gboolean gx_session_start(GError **error);

/* Sends a message to the runner. If the runner has gone, the process ends. */
void gx_session_send(GxMessage *message);

/* Sends a message, and returns the runner's answer, which the caller frees. */
GxMessage *gx_session_ask(GxMessage *question);
