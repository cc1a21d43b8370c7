/* One `compile` request: what a user's code has in it, and what the compilers say of it. */
#pragma once

#include "common/protocol/channel.h"

/* Sends its replies to `client`. A mistake in the code is among those, and is no error. */
void gx_compile_serve(const GxMessage *message, GxChannel *client, GCancellable *cancellable,
                      GError **error);
