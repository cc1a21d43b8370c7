/* The user's preferences, in GSettings. The window's size, page and results are saved separately;
 * see session.h. */
#pragma once

#include <gio/gio.h>

/* Returns NULL, and prints a line on standard error, if the schema is not installed. */
GSettings *gx_settings_new(void);
