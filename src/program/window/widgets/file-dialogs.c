#include "program/window/widgets/file-dialogs.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "gx-chooser"
#define CHOSEN_KEY "gx-chosen"
#define FOLDER_KEY "gx-last-folder"

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

static void on_response(GtkFileChooserNative *chooser, int response, gpointer widget)
{
    GObject *window = G_OBJECT(gtk_native_dialog_get_transient_for(GTK_NATIVE_DIALOG(chooser)));
    gpointer chosen = g_object_get_data(G_OBJECT(chooser), CHOSEN_KEY);
    g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT
                                ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser))
                                : NULL;
    if (!file)
        return;
    g_object_set_data_full(window, FOLDER_KEY, g_file_get_parent(file), g_object_unref);
    ((GxFileChosenFunc)chosen)(g_file_peek_path(file), widget);
}

/* Returns NULL if the window already has a file dialog open. */
static GtkFileChooser *new_chooser(GtkWidget *widget, const char *title, gboolean saves,
                                   GxFileChosenFunc chosen)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));
    GtkNativeDialog *open = g_object_get_data(G_OBJECT(window), CHOOSER_KEY);
    if (open && gtk_native_dialog_get_visible(open))
        return NULL;

    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        title, window, saves ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
        saves ? _("_Save") : _("_Open"), _("_Cancel"));
    g_object_set_data_full(G_OBJECT(window), CHOOSER_KEY, chooser, g_object_unref);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_response), widget, 0);
    g_object_set_data(G_OBJECT(chooser), CHOSEN_KEY, (gpointer)chosen);
    g_autoptr(GFile) here = g_file_new_for_path(".");
    GFile *folder = g_object_get_data(G_OBJECT(window), FOLDER_KEY);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(chooser), folder ? folder : here, NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    return GTK_FILE_CHOOSER(chooser);
}

void gx_file_dialog_save(GtkWidget *widget, const char *title, const char *name,
                         GxFileChosenFunc chosen)
{
    GtkFileChooser *chooser = new_chooser(widget, title, TRUE, chosen);
    if (!chooser)
        return;
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void gx_file_dialog_open(GtkWidget *widget, const char *title, GxFileChosenFunc chosen)
{
    GtkFileChooser *chooser = new_chooser(widget, title, FALSE, chosen);
    if (chooser)
        gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void gx_file_show_folder(GtkWidget *widget, const char *path)
{
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(widget)), uri, GDK_CURRENT_TIME);
}

G_GNUC_END_IGNORE_DEPRECATIONS
