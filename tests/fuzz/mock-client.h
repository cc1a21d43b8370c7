/* A mock of the client, put in by the linker's --wrap. It sends nothing and starts no runner. */
#pragma once

#include "program/client/client.h"

/* Passes a reply to the callback of the latest request, unless that request is finished or
 * forgotten. */
void fuzz_client_deliver(const GxMessage *reply);
