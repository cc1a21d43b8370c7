/* The desktop application. */
#pragma once

#include <gio/gio.h>

/* With its actions and shortcuts, but no window. */
GApplication *gx_application_new(void);

/* Opens the window, with a .cu file unless `path` is NULL, and gives the exit status once it has
 * closed. */
int gx_application_main(const char *path);
