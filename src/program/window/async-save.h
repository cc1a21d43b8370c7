/* Writing a user's file from the window: on another thread, with a word when it is done. */
#pragma once

#include "program/window/window-inputs.h"

#include <adwaita.h>

/* It is called on another thread. */
typedef gboolean (*GxWriteFunc)(const char *path, gpointer data, GError **error);

/* What the file chooser gave, with `extension` added if it has none; or NULL after a complaint.
 * `parent_widget` lies within the window's toast overlay. */
char *gx_async_save_complete_name(GtkWidget *parent_widget, const char *path,
                                  const char *extension);

/* Takes `data`. Returns FALSE, after a complaint, if the file is one that the window reads. */
gboolean gx_async_save(GtkWidget *parent_widget, const char *path, GxSaveKind kind,
                       GxWriteFunc write, gpointer data, GDestroyNotify free_data);

void gx_async_save_show_error(GtkWidget *parent_widget, const char *message);
