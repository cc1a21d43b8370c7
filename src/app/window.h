/* The main window: the choice of device, the pages, and export. */
#pragma once

#include "client/client.h"

#include <adwaita.h>

#define GX_TYPE_WINDOW (gx_window_get_type())
G_DECLARE_FINAL_TYPE(GxWindow, gx_window, GX, WINDOW, AdwApplicationWindow)

/* The client must outlive the window. */
GxWindow *gx_window_new(GtkApplication *application, GxClient *client);

/* Shows a .cu file on the Kernel page. */
void gx_window_open(GxWindow *self, const char *path);
