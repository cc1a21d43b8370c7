/* Writes a user's file on another thread, and shows a toast or an error when that is done. `widget`
 * is the window's GxPageStack, or lies in it. */
#pragma once

#include "program/window/page/page-stack.h"

/* Writes the file. It is called on another thread. */
typedef gboolean (*GxWriteFunc)(const char *path, gpointer data, GError **error);

/* Returns the `path` from a file dialog, with `extension` added if it has none. The caller frees
 * it. Returns NULL, after showing an error, if `path` is NULL or the longer name is taken. */
char *gx_async_save_complete_name(GtkWidget *widget, const char *path, const char *extension);

/* Takes ownership of `data`. Returns FALSE, after showing an error, if a page reads the file. */
gboolean gx_async_save(GtkWidget *widget, const char *path, GxSaveKind kind, GxWriteFunc write,
                       gpointer data, GDestroyNotify free_data);

/* Shows a dialog that says why a file was not saved. */
void gx_async_save_show_error(GtkWidget *widget, const char *message);
