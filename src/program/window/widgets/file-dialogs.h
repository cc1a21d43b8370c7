/* The calls that GTK 4.8 has no other way to make, and that later versions deprecate. */
#pragma once

#include <gtk/gtk.h>

/* Not called when the dialog is cancelled. The path is NULL for a place that is not a local file.
 */
typedef void (*GxFileChosenFunc)(const char *path, gpointer widget);

/* Asks where to save. It opens in the folder last used. */
void gx_file_dialog_save(GtkWidget *widget, const char *title, const char *name,
                         GxFileChosenFunc chosen);

void gx_file_dialog_open(GtkWidget *widget, const char *title, GxFileChosenFunc chosen);
