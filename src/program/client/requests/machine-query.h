/* The short requests that ask a runner about its machine and its devices. */
#pragma once

#include "common/device/machine.h"
#include "program/client/client.h"

/* Decodes a reply to a "machine" request. Returns a new reference; or NULL, with an error if the
 * request failed, and with none if the reply is a plain "done". */
GxMachine *gx_machine_query_read(const GxMessage *reply, GError **error);

/* Sends a request that has no arguments, and runs the main loop until it is done. Returns a new
 * reference to the body of its first reply of the type `reply`, or else to that of its "done". */
JsonObject *gx_machine_query_wait(GxClient *client, const char *request, const char *reply);

/* Asks for the machine, and runs the main loop until the answer has arrived. Returns a new
 * reference, or NULL and an error. For commands and tests. */
GxMachine *gx_machine_query_sync(GxClient *client, GError **error);

/* Sends a request about one device, and returns its id. `type` is "warm", "telemetry" or
 * "calibrate". */
guint gx_machine_query_device(GxClient *client, const char *type, const char *device,
                              GxReplyFunc func, gpointer data);
