/* The options --host, --slurm and --runner, which name the machines that a command runs on. */
#pragma once

#include "client/address.h"

/* Returns a new, empty array of GxAddress. */
GPtrArray *gx_places_new(void);

/* Returns a new option group that adds to `machines`. Each --host begins another machine, and so
 * does a second --slurm, on the same host. */
GOptionGroup *gx_places_options(GPtrArray *places);

/* Call this after parsing. It validates the addresses, makes their names unique, and adds this
 * computer if there are none. */
gboolean gx_places_finish(GPtrArray *places, GError **error);
