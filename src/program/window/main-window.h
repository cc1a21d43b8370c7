/* The main window: a header bar with the list of devices, a banner, and the pages. It creates the
 * GxCurrentDevice that they share, and has a presentation mode. */
#pragma once

#include "program/client/client.h"

#include <adwaita.h>

#define GX_TYPE_MAIN_WINDOW (gx_main_window_get_type())
G_DECLARE_FINAL_TYPE(GxMainWindow, gx_main_window, GX, MAIN_WINDOW, AdwApplicationWindow)

/* `client` reaches this computer's runner. The caller frees it after the window has gone. */
GxMainWindow *gx_main_window_new(GtkApplication *application, GxClient *client);

/* Opens an experiment, an exported PNG, a lesson or code on the page that suits it. */
void gx_main_window_open(GxMainWindow *self, const char *path);

/* Restores the last session, and makes this window save its own; see session.h. Call it before the
 * window is shown. */
void gx_main_window_restore_session(GxMainWindow *self, gboolean with_page);
