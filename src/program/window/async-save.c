#include "program/window/async-save.h"

#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

typedef struct {
    char *path;
    GxWriteFunc write;
    gpointer data;
    GDestroyNotify free_data;
} Errand;

void gx_async_save_show_error(GtkWidget *asker, const char *message)
{
    gx_widget_show_error(asker, _("The File Was Not Saved"), message);
}

char *gx_async_save_complete_name(GtkWidget *asker, const char *path, const char *extension)
{
    if (!path) {
        gx_async_save_show_error(asker, _("Choose a folder on this computer."));
        return NULL;
    }
    g_autofree char *name = g_path_get_basename(path);
    if (strchr(name, '.'))
        return g_strdup(path);

    /* The dialog asked about replacing the name as typed, not this one. */
    g_autofree char *longer = g_strconcat(path, extension, NULL),
                    *shown = g_filename_display_basename(longer);
    if (!g_file_test(longer, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&longer);
    g_autofree char *message =
        g_strdup_printf(_("“%s” exists already. To replace it, type its whole name."), shown);
    gx_async_save_show_error(asker, message);
    return NULL;
}

static void write_in_thread(GTask *task, gpointer asker, gpointer data, GCancellable *cancellable)
{
    const Errand *errand = data;
    GError *error = NULL;
    if (errand->write(errand->path, errand->data, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_written(GObject *asker, GAsyncResult *result, gpointer data)
{
    g_autofree Errand *errand = data;
    g_autofree char *path = errand->path, *name = g_filename_display_basename(path);
    g_autoptr(GError) error = NULL;
    g_task_propagate_boolean(G_TASK(result), &error);
    errand->free_data(errand->data);
    g_application_release(g_application_get_default());
    if (!gtk_widget_get_root(GTK_WIDGET(asker)))
        return;
    if (error)
        gx_async_save_show_error(GTK_WIDGET(asker), error->message);
    else
        gx_widget_show_toast(GTK_WIDGET(asker), gx_text(_("Saved “%s”"), name).text);
}

gboolean gx_async_save(GtkWidget *asker, const char *path, GxSaveKind kind, GxWriteFunc write,
                       gpointer data, GDestroyNotify free_data)
{
    g_autoptr(GError) error = NULL;
    if (!gx_window_check_output(asker, path, kind, &error)) {
        free_data(data);
        gx_async_save_show_error(asker, error->message);
        return FALSE;
    }
    Errand *errand = g_memdup2(&(Errand){g_strdup(path), write, data, free_data}, sizeof(Errand));
    /* Closing the window now must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(asker, NULL, on_written, errand);
    g_task_set_task_data(task, errand, NULL);
    g_task_run_in_thread(task, write_in_thread);
    return TRUE;
}
