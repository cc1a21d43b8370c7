#include "app/exporter.h"

#include "chart/export.h"
#include "core/error.h"

#include <glib/gi18n.h>

static void show_failure(AdwToastOverlay *toasts, const GError *error)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(toasts)));
    GtkWidget *dialog =
        adw_message_dialog_new(window, _("The Chart Was Not Saved"), error->message);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

static void write_in_thread(GTask *task, gpointer toasts, gpointer export,
                            GCancellable *cancellable)
{
    GError *error = NULL;
    if (gx_export_write(export, NULL, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_written(GObject *toasts, GAsyncResult *result, gpointer data)
{
    g_autofree char *path = data;
    g_autoptr(GError) error = NULL;
    g_task_propagate_boolean(G_TASK(result), &error);
    g_application_release(g_application_get_default());
    if (!gtk_widget_get_root(GTK_WIDGET(toasts)))
        return;

    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *title = g_markup_printf_escaped(_("Saved “%s”"), name);
    if (!error)
        adw_toast_overlay_add_toast(
            ADW_TOAST_OVERLAY(toasts),
            g_object_new(ADW_TYPE_TOAST, "title", title, "timeout", 2, NULL));
    else
        show_failure(ADW_TOAST_OVERLAY(toasts), error);
}

static char *complete_name(const char *path, GError **error)
{
    if (!path)
        return gx_refuse_null(error, _("A chart can be saved only in a folder of this computer."));
    g_autofree char *name = g_path_get_basename(path);
    if (strchr(name, '.'))
        return g_strdup(path);

    /* The dialog asked about replacing the name as typed, not this one. */
    g_autofree char *longer = g_strconcat(path, ".png", NULL),
                    *shown = g_filename_display_basename(longer);
    if (g_file_test(longer, G_FILE_TEST_EXISTS))
        return gx_refuse_null(error, _("“%s” exists already. To replace it, type its whole name."),
                              shown);
    return g_steal_pointer(&longer);
}

void gx_export_from_window(AdwToastOverlay *toasts, const GxFigure *figure, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *whole = complete_name(path, &error);
    GxExport *export =
        whole ? gx_export_new(figure, whole, &gx_export_presets[0].style, &error) : NULL;
    if (error) {
        show_failure(toasts, error);
        return;
    }

    /* Closing the window now must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(toasts, NULL, on_written, g_steal_pointer(&whole));
    g_task_set_task_data(task, export, (GDestroyNotify)gx_export_free);
    g_task_run_in_thread(task, write_in_thread);
}
