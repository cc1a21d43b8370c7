/* The main window: the choice of machine and device, the pages, and export. */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/client/client.h"

#include <adwaita.h>

#define GX_TYPE_MAIN_WINDOW (gx_main_window_get_type())
G_DECLARE_FINAL_TYPE(GxMainWindow, gx_main_window, GX, MAIN_WINDOW, AdwApplicationWindow)

/* The client must outlive the window. */
GxMainWindow *gx_main_window_new(GtkApplication *application, GxClient *client);

/* Shows an experiment, an exported PNG, a lesson or code on the page that suits it. */
void gx_main_window_open(GxMainWindow *self, const char *path);

/* Has the window come back as the last one was left, and keep its own state in turn. Call it before
 * it is shown. Without `with_page`, it stays on the page that it has. */
void gx_main_window_restore_session(GxMainWindow *self, gboolean with_page);

/* Saves the page's figure, or on the Inspect page the warp's, in the style that the user has
 * chosen. */
void gx_window_export(GxMainWindow *self, const GxFigure *figure, const char *path);
