/* The runner's side of the conversation in docs/protocol.md. */
#pragma once

#include "core/channel.h"

/* Answers requests until the input closes, and gives the exit status. */
int gx_serve(GxChannel *client);
