/* The GtkApplication: its actions, its keyboard shortcuts, and the entry point of the graphical
 * program. */
#pragma once

#include <gio/gio.h>

/* Returns a new application that has its actions and shortcuts but opens no window. */
GApplication *gx_application_new(void);

/* Opens the main window, and in it the file at `path` unless that is NULL. Returns the exit status
 * once the window has closed. */
int gx_application_main(const char *path);
