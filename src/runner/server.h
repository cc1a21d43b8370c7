/* The runner's side of the conversation in docs/user/protocol.md. */
#pragma once

#include "common/protocol/channel.h"

/* Answers requests until the input closes, and gives the exit status. */
int gx_serve(GxChannel *client);
