/* Takes the place of the client and its runner, by the linker's --wrap. It sends nothing. */
#pragma once

#include "client/client.h"

/* Hands a reply to whoever made the latest request, unless that is done or forgotten. */
void fuzz_client_deliver(const GxMessage *reply);
