/* The runner's short answers, decoded. */
#pragma once

#include "client/client.h"
#include "core/machine.h"

/* Makes sense of a reply to a "machine" request. Gives NULL with no error for a reply that
 * carries no news. */
GxMachine *gx_query_read_machine(const GxMessage *reply, GError **error);

/* Runs the main loop until the machine is known: for the command line and for tests. */
GxMachine *gx_query_machine_sync(GxClient *client, GError **error);

/* A request about one device: "warm" or "telemetry". */
guint gx_query_device(GxClient *client, const char *type, const char *device, GxReplyFunc func,
                      gpointer data);
