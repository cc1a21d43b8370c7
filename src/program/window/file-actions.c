#include "program/window/file-actions.h"

#include "program/experiment/portable-json.h"
#include "program/files/profile-file.h"
#include "program/window/page/async-save.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

static void load_in_thread(GTask *task, gpointer pages, gpointer path, GCancellable *cancellable)
{
    GError *error = NULL;
    GxExperiment *experiment = gx_experiment_load(path, &error);
    if (experiment)
        g_task_return_pointer(task, experiment, (GDestroyNotify)gx_experiment_free);
    else
        g_task_return_error(task, error);
}

static void on_loaded(GObject *source, GAsyncResult *result, gpointer pages)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxExperiment) experiment = g_task_propagate_pointer(G_TASK(result), &error);
    /* The window may have closed meanwhile. */
    if (!gtk_widget_get_root(pages))
        return;
    if (experiment) {
        gx_page_stack_set_experiment_path(pages, g_task_get_task_data(G_TASK(result)));
        gx_page_stack_open_experiment(pages, g_steal_pointer(&experiment));
    } else if (gx_profile_file_is_profile(g_task_get_task_data(G_TASK(result)))) {
        gx_page_stack_open_file(pages, g_task_get_task_data(G_TASK(result)));
    } else {
        gx_widget_show_error(pages, _("The File Was Not Opened"), error->message);
    }
}

void gx_file_actions_open(const char *path, gpointer pages)
{
    if (!path || *path == '\0') {
        gx_widget_show_error(pages, _("The File Was Not Opened"),
                             _("Choose a file on this computer."));
    } else if (gx_experiment_is_file(path)) {
        g_autoptr(GTask) task = g_task_new(pages, NULL, on_loaded, pages);
        g_task_set_task_data(task, g_strdup(path), g_free);
        g_task_run_in_thread(task, load_in_thread);
    } else {
        gx_page_stack_open_file(pages, path);
    }
}

static void on_open(GSimpleAction *action, GVariant *path, gpointer pages)
{
    if (path)
        gx_file_actions_open(g_variant_get_bytestring(path), pages);
    else
        gx_file_dialog_open(pages, _("Open an Experiment, a Chart, a Lesson or a Kernel"),
                            gx_file_actions_open);
}

static gboolean write_to_share(const char *path, gpointer experiment, GError **error)
{
    return gx_experiment_save(experiment, path, GX_SAVE_TO_SHARE, error);
}

static gboolean write_with_all_code(const char *path, gpointer experiment, GError **error)
{
    return gx_experiment_save(experiment, path, GX_SAVE_WITH_ALL_CODE, error);
}

/* Takes ownership of `experiment`. */
static void save(gpointer pages, GxExperiment *experiment, const char *path)
{
    gboolean embeds = gx_page_stack_get_export_options(pages)->embeds_code;
    g_autofree char *left_out =
        embeds ? NULL : gx_portable_describe_left_out(experiment->job, experiment->runs);
    if (!gx_async_save(pages, path, GX_SAVING_EXPERIMENT,
                       embeds ? write_with_all_code : write_to_share, experiment,
                       (GDestroyNotify)gx_experiment_free))
        return;
    gx_page_stack_set_experiment_path(pages, path);
    if (!left_out)
        return;
    g_autofree char *advice = g_strdup_printf(
        _("%s To put it in, choose “Embed All Code” in the Export menu, and save again."),
        left_out);
    gx_widget_show_error(pages, _("Some Code Is Left Out"), advice);
}

/* A name with another extension is refused, because the file could not be opened again. */
static void on_named(const char *path, gpointer pages)
{
    g_autoptr(GxExperiment) experiment = gx_page_capture(gx_page_stack_get_page(pages));
    g_autofree char *full_path =
        experiment ? gx_async_save_complete_name(pages, path, GX_EXPERIMENT_EXTENSION) : NULL;
    g_autoptr(GError) error = NULL;
    if (full_path && gx_experiment_check_name(full_path, &error))
        save(pages, g_steal_pointer(&experiment), full_path);
    else if (full_path)
        gx_async_save_show_error(pages, error->message);
}

static void on_save(GSimpleAction *action, GVariant *parameter, gpointer pages)
{
    g_autofree char *name =
        gx_page_suggest_name(gx_page_stack_get_page(pages), GX_EXPERIMENT_EXTENSION);
    gx_file_dialog_save(pages, _("Save Experiment"), name, on_named);
}

static void update(GxPageStack *pages, GActionMap *window)
{
    GxPageExports exports = gx_page_get_exports(gx_page_stack_get_page(pages));
    gx_action_set_enabled(window, "save", (exports & GX_EXPORTS_EXPERIMENT) != 0);
}

void gx_file_actions_add(GActionMap *window, GxPageStack *pages)
{
    static const GActionEntry entries[] = {
        {"open", on_open}, {"open-file", on_open, "ay"}, {"save", on_save}};
    g_action_map_add_action_entries(window, entries, G_N_ELEMENTS(entries), pages);
    gx_widget_accept_drops(GTK_WIDGET(window), GTK_PHASE_BUBBLE, gx_file_actions_open, pages);
    g_signal_connect_object(pages, "changed", G_CALLBACK(update), window, 0);
    update(pages, window);
}
