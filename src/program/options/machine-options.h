/* The options --host, --slurm and --runner, which name the machines that a command runs on. */
#pragma once

#include "program/client/address.h"

/* Returns a new, empty array of GxAddress. */
GPtrArray *gx_machine_options_new(void);

/* Returns a new option group that adds to `machines`. Each --host begins another machine, and so
 * does a second --slurm, on the same host. */
GOptionGroup *gx_machine_options_group(GPtrArray *machines);

/* Call this after parsing. It validates the addresses, makes their names unique, and adds this
 * computer if there are none. */
gboolean gx_machine_options_finish(GPtrArray *machines, GError **error);
