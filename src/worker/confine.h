/* Gives up, for good and for every thread, all that running compiled code does not need. */
#pragma once

#include <glib.h>

/* Afterwards the process can read files, but cannot write or create one, open a connection, start
 * a program or signal another process. */
gboolean gx_confine(GError **error);
