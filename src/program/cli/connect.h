/* Connects a command to its machine, and reports the wait on standard error. */
#pragma once

#include "common/device/machine.h"
#include "program/client/client.h"
#include "program/files/profile-file.h"

/* Fails if the options named more than one machine. */
gboolean gx_cli_check_one_machine(const GPtrArray *machines, GError **error);

/* Returns a new client, whose first request will open the link. */
GxClient *gx_cli_connect(const GxAddress *address, gboolean in_english);

/* Gives the client's machine the emulated devices of these files. */
void gx_cli_add_profiles(GxClient *client, const GxProfileFiles *profiles);

/* As gx_cli_connect(), for a command whose only options are --json and those for the machine.
 * Returns NULL and an error if the options are wrong. */
GxClient *gx_cli_parse_and_connect(GStrv args, const char *summary, gboolean *json, GError **error);

/* Waits for the runner to start, and prints the link's progress meanwhile. Returns a new reference
 * to the machine, or NULL and an error. */
GxMachine *gx_cli_wait_for_machine(GxClient *client, GError **error);
