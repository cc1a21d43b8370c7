/* The runner's main loop: receives the requests of docs/user/protocol.md, and hands each to its
 * handler. */
#pragma once

#include "common/protocol/channel.h"

/* Serves requests until the input closes, and returns the exit status. */
int gx_serve(GxChannel *client);
