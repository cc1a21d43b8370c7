/* Opening and saving experiments. */
#include "common/job/input-source.h"
#include "common/user-code/user-code.h"
#include "common/util/file.h"
#include "program/experiment/portable-json.h"
#include "program/window/async-save.h"
#include "program/window/main-window-private.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

GxExperiment *gx_window_capture(GxMainWindow *self)
{
    if (gx_window_shows(self, "inspect"))
        return gx_inspect_page_capture(self->inspect_page);
    if (gx_window_shows(self, "lessons"))
        return gx_lesson_page_capture(self->lesson_page);
    if (!gx_window_get_results(self))
        return NULL;
    g_autoptr(GxJob) job = gx_window_shows(self, "kernel")
                               ? gx_kernel_page_capture_job(self->kernel_page)
                               : gx_experiment_page_new_job(self->experiment_page);
    return gx_results_view_capture(gx_window_get_results(self), job);
}

static gboolean reads_files(const GxJob *job)
{
    g_autofree const char **names = gx_job_keys(job->inputs);
    for (const char **name = names; *name; name++)
        if (gx_input_is_file(g_hash_table_lookup(job->inputs, *name)))
            return TRUE;
    return FALSE;
}

static void hold_still(const GxExperiment *experiment)
{
    for (guint i = 0; i < experiment->runs->len; i++) {
        GxReport *report = experiment->runs->pdata[i];
        report->is_read_only = gx_job_has_user_code(report->job) || reads_files(report->job);
    }
}

static void complain(GxMainWindow *self, const char *message)
{
    gx_widget_show_error(GTK_WIDGET(self), _("The File Was Not Opened"), message);
}

/* Results that a file or a lesson displaces can be had back. */
static gboolean replace_experiment(GxMainWindow *self, const GxExperiment *experiment,
                                   GError **error)
{
    g_autoptr(GxJob) job = gx_experiment_page_new_job(self->experiment_page);
    g_autoptr(GxExperiment) before =
        gx_results_view_capture(gx_experiment_page_get_results(self->experiment_page), job);
    if (!gx_experiment_page_restore(self->experiment_page, experiment, error))
        return FALSE;
    if (before->runs->len == 0 || experiment->runs->len == 0)
        return TRUE;
    g_clear_pointer(&self->displaced, gx_experiment_free);
    self->displaced = g_steal_pointer(&before);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.bring-back", TRUE);
    return TRUE;
}

static void on_bring_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxMainWindow *self = GX_MAIN_WINDOW(widget);
    g_autoptr(GxExperiment) experiment = g_steal_pointer(&self->displaced);
    gtk_widget_action_set_enabled(widget, "win.bring-back", FALSE);
    replace_experiment(self, experiment, NULL);
    adw_view_stack_set_visible_child_name(self->pages, "experiment");
}

/* Code goes to the Kernel page, which shows it before it runs it. */
void gx_window_show_experiment(GxMainWindow *self, GxExperiment *taken)
{
    g_autoptr(GxExperiment) experiment = taken;
    g_autoptr(GError) error = NULL;
    if (!self->machine) {
        g_clear_pointer(&self->waiting, gx_experiment_free);
        self->waiting = g_steal_pointer(&experiment);
        return;
    }
    hold_still(experiment);
    if (experiment->job->file ||
        (gx_job_get(experiment->job, "set.body") && gx_job_has_user_code(experiment->job))) {
        adw_view_stack_set_visible_child_name(self->pages, "kernel");
        gx_kernel_page_adopt(self->kernel_page, g_steal_pointer(&experiment));
    } else if (experiment->is_inspection && gx_operation_find(experiment->job->operation, &error)) {
        adw_view_stack_set_visible_child_name(self->pages, "inspect");
        gx_inspect_page_restore(self->inspect_page, experiment);
    } else if (!error && replace_experiment(self, experiment, &error)) {
        if (self->displaced && experiment->runs->len > 0)
            adw_toast_overlay_add_toast(
                self->toasts,
                g_object_new(ADW_TYPE_TOAST, "title", _("Replaced your earlier results"),
                             "button-label", _("Bring Back"), "action-name", "win.bring-back",
                             "priority", ADW_TOAST_PRIORITY_HIGH, NULL));
        adw_view_stack_set_visible_child_name(self->pages, "experiment");
        self->has_opened = TRUE;
    }
    if (error)
        complain(self, error->message);
}

static gboolean is_untouched(GxRunBar *bar, GxResultsView *results)
{
    return !gx_run_bar_is_running(bar) && !gx_results_view_get_report(results);
}

void gx_window_show_waiting(GxMainWindow *self)
{
    if (!self->machine)
        return;
    g_autoptr(GxExperiment) last = g_steal_pointer(&self->last[GX_LAST_EXPERIMENT]);
    GxExperimentPage *page = self->experiment_page;
    if (last && !self->has_opened &&
        is_untouched(gx_experiment_page_get_bar(page), gx_experiment_page_get_results(page))) {
        hold_still(last);
        gx_experiment_page_restore(page, last, NULL);
    }
    g_autoptr(GxExperiment) kernel =
        self->kernel_page ? g_steal_pointer(&self->last[GX_LAST_KERNEL]) : NULL;
    if (kernel && is_untouched(gx_kernel_page_get_bar(self->kernel_page),
                               gx_kernel_page_get_results(self->kernel_page))) {
        hold_still(kernel);
        gx_run_bar_restore(gx_kernel_page_get_bar(self->kernel_page), kernel);
    }
    if (self->waiting)
        gx_window_show_experiment(self, g_steal_pointer(&self->waiting));
}

static void load_in_thread(GTask *task, gpointer window, gpointer path, GCancellable *cancellable)
{
    GError *error = NULL;
    GxExperiment *experiment = gx_experiment_load(path, &error);
    if (experiment)
        g_task_return_pointer(task, experiment, (GDestroyNotify)gx_experiment_free);
    else
        g_task_return_error(task, error);
}

static void note_experiment_path(GxMainWindow *self, const char *path)
{
    g_free(self->experiment_path);
    self->experiment_path = g_strdup(path);
}

static void on_loaded(GObject *window, GAsyncResult *result, gpointer data)
{
    GxMainWindow *self = GX_MAIN_WINDOW(window);
    g_autoptr(GError) error = NULL;
    g_autoptr(GxExperiment) experiment = g_task_propagate_pointer(G_TASK(result), &error);
    if (self->client && experiment) {
        note_experiment_path(self, g_task_get_task_data(G_TASK(result)));
        gx_window_show_experiment(self, g_steal_pointer(&experiment));
    } else if (self->client) {
        complain(self, error->message);
    }
}

void gx_main_window_open(GxMainWindow *self, const char *path)
{
    if (!path || *path == '\0') {
        complain(self, _("Choose a file on this computer."));
    } else if (gx_experiment_is_file(path)) {
        g_autoptr(GTask) task = g_task_new(self, NULL, on_loaded, NULL);
        g_task_set_task_data(task, g_strdup(path), g_free);
        g_task_run_in_thread(task, load_in_thread);
    } else if (gx_file_has_extension(path, GX_LESSON_EXTENSION)) {
        adw_view_stack_set_visible_child_name(self->pages, "lessons");
        gx_lesson_page_open(self->lesson_page, path, 0);
    } else {
        adw_view_stack_set_visible_child_name(self->pages, "kernel");
        gx_kernel_page_open(self->kernel_page, path);
    }
}

void gx_window_open_chosen(const char *path, gpointer window)
{
    gx_main_window_open(window, path);
}

static void on_open(GtkWidget *widget, const char *action, GVariant *path)
{
    if (path)
        gx_main_window_open(GX_MAIN_WINDOW(widget), g_variant_get_bytestring(path));
    else
        gx_file_dialog_open(widget, _("Open an Experiment, a Chart, a Lesson or a Kernel"),
                            gx_window_open_chosen);
}

/* The step of the lesson in view, on the page where all its controls are. */
static void on_explore(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxExperiment *experiment = gx_window_capture(GX_MAIN_WINDOW(widget));
    if (experiment)
        gx_window_show_experiment(GX_MAIN_WINDOW(widget), experiment);
}

static gboolean write_experiment(const char *path, gpointer experiment, GError **error)
{
    return gx_experiment_save(experiment, path, GX_SAVE_TO_SHARE, error);
}

static gboolean write_with_all_code(const char *path, gpointer experiment, GError **error)
{
    return gx_experiment_save(experiment, path, GX_SAVE_WITH_ALL_CODE, error);
}

/* Takes `experiment`. */
static void save(GxMainWindow *self, GxExperiment *experiment, const char *path)
{
    gboolean embeds = self->style.embeds_code;
    g_autofree char *left_out =
        embeds ? NULL : gx_portable_describe_left_out(experiment->job, experiment->runs);
    if (!gx_async_save(GTK_WIDGET(self->toasts), path, GX_SAVING_EXPERIMENT,
                       embeds ? write_with_all_code : write_experiment, experiment,
                       (GDestroyNotify)gx_experiment_free))
        return;
    note_experiment_path(self, path);
    g_autofree char *advice =
        left_out ? g_strdup_printf(_("%s To put it in, choose “Embed All Code” in the Export menu, "
                                     "and save again."),
                                   left_out)
                 : NULL;
    if (advice)
        gx_widget_show_error(GTK_WIDGET(self), _("Some Code Is Left Out"), advice);
}

/* Under any other ending, it could not be opened again. */
static void on_named(const char *path, gpointer window)
{
    GxMainWindow *self = window;
    GtkWidget *toasts = GTK_WIDGET(self->toasts);
    g_autoptr(GxExperiment) experiment = gx_window_capture(self);
    g_autofree char *whole =
        experiment ? gx_async_save_complete_name(toasts, path, GX_EXPERIMENT_EXTENSION) : NULL;
    g_autoptr(GError) error = NULL;
    if (whole && gx_experiment_check_name(whole, &error))
        save(self, g_steal_pointer(&experiment), whole);
    else if (whole)
        gx_async_save_show_error(toasts, error->message);
}

static void on_save(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_autofree char *stem = gx_window_suggest_name(GX_MAIN_WINDOW(widget)),
                    *name = g_strconcat(stem, GX_EXPERIMENT_EXTENSION, NULL);
    gx_file_dialog_save(widget, _("Save Experiment"), name, on_named);
}

/* On the Kernel page, the keys save the text. */
static gboolean on_save_keys(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    return !gx_window_shows(GX_MAIN_WINDOW(widget), "kernel") &&
           gtk_widget_activate_action(widget, "win.save", NULL);
}

void gx_window_install_file_actions(GtkWidgetClass *klass)
{
    gtk_widget_class_install_action(klass, "win.open", NULL, on_open);
    gtk_widget_class_install_action(klass, "win.open-file", "ay", on_open);
    gtk_widget_class_install_action(klass, "win.explore", NULL, on_explore);
    gtk_widget_class_install_action(klass, "win.bring-back", NULL, on_bring_back);
    gtk_widget_class_install_action(klass, "win.save", NULL, on_save);
    gtk_widget_class_add_binding(klass, GDK_KEY_s, GDK_CONTROL_MASK, on_save_keys, NULL);
}
