/* Writing a user's file from the window: on another thread, with a word when it is done. */
#pragma once

#include "app/window-inputs.h"

#include <adwaita.h>

/* It is called on another thread. */
typedef gboolean (*GxWriteFunc)(const char *path, gpointer data, GError **error);

/* What the file chooser gave, with `extension` added if it has none; or NULL after a complaint.
 * `asker` lies within the window's toast overlay. */
char *gx_saver_complete_name(GtkWidget *asker, const char *path, const char *extension);

/* Takes `data`. Returns FALSE, after a complaint, if the file is one that the window reads. */
gboolean gx_saver_write(GtkWidget *asker, const char *path, GxOutputKind kind, GxWriteFunc write,
                        gpointer data, GDestroyNotify free_data);

void gx_saver_complain(GtkWidget *asker, const char *message);
