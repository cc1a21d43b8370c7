#include "program/window/page/async-save.h"

#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

typedef struct {
    char *path;
    GxWriteFunc write;
    gpointer data;
    GDestroyNotify free_data;
} SaveTask;

void gx_async_save_show_error(GtkWidget *widget, const char *message)
{
    gx_widget_show_error(widget, _("The File Was Not Saved"), message);
}

char *gx_async_save_complete_name(GtkWidget *widget, const char *path, const char *extension)
{
    if (!path) {
        gx_async_save_show_error(widget, _("Choose a folder on this computer."));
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
    gx_async_save_show_error(widget, message);
    return NULL;
}

static void write_in_thread(GTask *task, gpointer widget, gpointer data, GCancellable *cancellable)
{
    const SaveTask *save = data;
    GError *error = NULL;
    if (save->write(save->path, save->data, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_written(GObject *widget, GAsyncResult *result, gpointer data)
{
    g_autofree SaveTask *save = data;
    g_autofree char *path = save->path, *name = g_filename_display_basename(path);
    g_autoptr(GError) error = NULL;
    g_task_propagate_boolean(G_TASK(result), &error);
    save->free_data(save->data);
    g_application_release(g_application_get_default());
    if (!gtk_widget_get_root(GTK_WIDGET(widget)))
        return;
    if (error)
        gx_async_save_show_error(GTK_WIDGET(widget), error->message);
    else
        gx_widget_show_toast(GTK_WIDGET(widget), gx_text(_("Saved “%s”"), name).text);
}

gboolean gx_async_save(GtkWidget *widget, const char *path, GxSaveKind kind, GxWriteFunc write,
                       gpointer data, GDestroyNotify free_data)
{
    g_autoptr(GError) error = NULL;
    if (!gx_page_stack_check_output(gx_page_stack_of(widget), path, kind, &error)) {
        free_data(data);
        gx_async_save_show_error(widget, error->message);
        return FALSE;
    }
    SaveTask *save =
        g_memdup2(&(SaveTask){g_strdup(path), write, data, free_data}, sizeof(SaveTask));
    /* Closing the window now must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(widget, NULL, on_written, save);
    g_task_set_task_data(task, save, NULL);
    g_task_run_in_thread(task, write_in_thread);
    return TRUE;
}
