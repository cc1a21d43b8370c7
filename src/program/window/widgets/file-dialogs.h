/* The dialogs that ask for a file to open or to save. They use the only calls that GTK 4.8 has for
 * this, which later versions deprecate. A dialog starts in the folder that its window last used. */
#pragma once

#include <gtk/gtk.h>

/* Receives the chosen path, or NULL for a place that is not a local file. It is not called if the
 * dialog is cancelled. */
typedef void (*GxFileChosenFunc)(const char *path, gpointer widget);

/* These open a dialog over the widget's window, unless that has one open already, and pass `widget`
 * to `chosen`. `name` is the suggested file name. */
void gx_file_dialog_save(GtkWidget *widget, const char *title, const char *name,
                         GxFileChosenFunc chosen);
void gx_file_dialog_open(GtkWidget *widget, const char *title, GxFileChosenFunc chosen);

/* Opens a folder in the desktop's file manager. */
void gx_file_show_folder(GtkWidget *widget, const char *path);
