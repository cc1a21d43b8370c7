/* The Export menu. */
#include "common/device/device-text.h"
#include "common/result/report-formats.h"
#include "common/util/file.h"
#include "common/util/redact.h"
#include "program/lesson/lesson-batch.h"
#include "program/options/command-line-writer.h"
#include "program/window/async-save.h"
#include "program/window/export-dialog.h"
#include "program/window/main-window-private.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

#define PATH_KEY "gx-path"
#define TOASTS(self) GTK_WIDGET((self)->toasts)

typedef struct {
    GxExport *export;
    GxExperiment *experiment; /* or NULL */
} Picture;

void gx_window_update_exports(GxMainWindow *self)
{
    if (!self->client)
        return;
    GtkWidget *widget = GTK_WIDGET(self);
    GxResultsView *results = gx_window_get_results(self);
    GxLessonPage *lessons = gx_window_shows(self, "lessons") ? self->lesson_page : NULL;
    gboolean has_chart = self->machine && gx_window_get_figure(self);
    g_autoptr(GxExperiment) step = lessons && has_chart ? gx_lesson_page_capture(lessons) : NULL;
    gboolean has_job = results || step || (has_chart && gx_window_shows(self, "inspect"));
    gtk_widget_action_set_enabled(widget, "win.export", has_chart);
    gtk_widget_action_set_enabled(widget, "win.export-style", has_chart);
    gtk_widget_action_set_enabled(widget, "win.copy-chart", has_chart);
    gtk_widget_action_set_enabled(widget, "win.copy-command", self->machine && has_job);
    gtk_widget_action_set_enabled(widget, "win.save", has_job);
    gtk_widget_action_set_enabled(widget, "win.export-csv",
                                  (has_chart && results) || (step && step->runs->len > 0));
    gtk_widget_action_set_enabled(widget, "win.export-lesson",
                                  self->machine && lessons && gx_lesson_page_get_lesson(lessons));
    gtk_widget_action_set_enabled(widget, "win.export-devices", self->machine != NULL);
}

char *gx_window_suggest_name(GxMainWindow *self)
{
    GxResultsView *results = gx_window_get_results(self);
    if (gx_window_shows(self, "inspect"))
        return gx_inspect_page_suggest_name(self->inspect_page);
    if (gx_window_shows(self, "lessons"))
        return gx_lesson_page_suggest_name(self->lesson_page);
    if (results)
        return gx_results_view_get_report(results) ? gx_results_view_suggest_name(results)
                                                   : g_strdup("experiment");
    return g_strdup("memory-hierarchy");
}

static void ask_for_name(GxMainWindow *self, const char *title, const char *extension,
                         GxFileChosenFunc chosen)
{
    g_autofree char *stem = gx_window_suggest_name(self),
                    *name = g_strconcat(stem, extension, NULL);
    gx_file_dialog_save(GTK_WIDGET(self), title, name, chosen);
}

static GxExport *draw(GxMainWindow *self, const GxFigure *figure, const char *path)
{
    GxExportStyle style;
    g_autoptr(GError) error = NULL;
    GxExport *export = gx_export_style_parse(&style, &self->style, &error)
                           ? gx_export_new(figure, path, &style, &error)
                           : NULL;
    if (!export)
        gx_async_save_show_error(TOASTS(self), error->message);
    return export;
}

static gboolean write_picture(const char *path, gpointer data, GError **error)
{
    const Picture *picture = data;
    return gx_experiment_write_export(picture->experiment, picture->export, error);
}

static void free_picture(gpointer data)
{
    Picture *picture = data;
    gx_export_free(picture->export);
    g_clear_pointer(&picture->experiment, gx_experiment_free);
    g_free(picture);
}

/* A picture carries the settings that made it, whatever has been typed since. */
void gx_window_export(GxMainWindow *self, const GxFigure *figure, const char *path)
{
    g_autofree char *whole =
        figure ? gx_async_save_complete_name(TOASTS(self), path, ".png") : NULL;
    Picture picture = {whole ? draw(self, figure, whole) : NULL};
    if (!picture.export)
        return;
    GxResultsView *results = gx_window_get_results(self);
    picture.experiment =
        results ? gx_results_view_capture(results, gx_results_view_get_report(results)->job)
                : gx_window_capture(self);
    if (picture.experiment && figure != gx_window_get_figure(self)) {
        g_free(picture.experiment->view);
        picture.experiment->view = g_strdup("warp");
    }
    gx_async_save(TOASTS(self), whole, GX_SAVING_OTHER, write_picture,
                  g_memdup2(&picture, sizeof picture), free_picture);
}

static void on_picture_named(const char *path, gpointer window)
{
    gx_window_export(window, gx_window_get_figure(window), path);
}

static void on_export(GtkWidget *widget, const char *action, GVariant *parameter)
{
    ask_for_name(GX_MAIN_WINDOW(widget), _("Export Chart"), ".png", on_picture_named);
}

static const GxFigure *figure_of(gpointer window)
{
    return gx_window_get_figure(window);
}

static void on_style(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_export_dialog_show(GTK_WINDOW(widget), &GX_MAIN_WINDOW(widget)->style, figure_of);
}

static void on_copy_chart(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxMainWindow *self = GX_MAIN_WINDOW(widget);
    g_autoptr(GxExport) export = draw(self, gx_window_get_figure(self), "clipboard.png");
    if (!export)
        return;
    g_autoptr(GdkPixbuf) pixels = gx_export_new_pixbuf(export);
    g_autoptr(GdkTexture) texture = gdk_texture_new_for_pixbuf(pixels);
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(widget), texture);
    gx_widget_show_toast(TOASTS(self), _("Copied the chart"));
}

static gboolean is_as_run(const GxExperiment *experiment, const char *device)
{
    if (experiment->runs->len == 0)
        return experiment->is_inspection;
    const GxReport *newest = experiment->runs->pdata[experiment->runs->len - 1];
    g_autoptr(GxJob) ran = gx_job_copy(newest->job);
    gx_job_set(ran, "device", device);
    g_autofree char *then = gx_job_to_string(ran), *now = gx_job_to_string(experiment->job);
    return g_str_equal(then, now);
}

/* Fills `places` in the order of the chart's panels, and gives --device, which is one for all
 * machines. */
static const char *list_places(GxMainWindow *self, GPtrArray *places, gboolean *is_exact)
{
    GxMachineDevices alone = {self->client, self->machine,
                              g_intern_string(gx_window_get_device(self)->id)};
    g_autoptr(GArray) parties =
        gx_window_shows(self, "experiment")
            ? gx_experiment_page_new_parties(self->experiment_page)
            : g_array_append_val(g_array_new(FALSE, FALSE, sizeof alone), alone);
    const char *devices = g_array_index(parties, GxMachineDevices, 0).devices;
    gboolean are_default = TRUE, are_same = TRUE;
    for (guint i = 1; i <= parties->len; i++) {
        const GxMachineDevices *party = &g_array_index(parties, GxMachineDevices, i % parties->len);
        g_ptr_array_add(places, (gpointer)gx_client_get_address(party->client));
        are_default &= g_str_equal(party->devices, gx_machine_default_device(party->machine)->id);
        are_same &= party->devices == devices;
    }
    *is_exact = are_default || are_same;
    return are_same && !are_default ? devices : NULL;
}

/* The command does what Run would do now. It draws the chart too, if that is of these settings. */
static void on_copy_command(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxMainWindow *self = GX_MAIN_WINDOW(widget);
    g_autoptr(GxExperiment) experiment = gx_window_capture(self);
    if (!experiment)
        return;
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    gboolean is_exact = TRUE;
    g_autoptr(GxJob) shared = experiment->job;
    experiment->job = gx_job_copy(shared);
    gx_job_set(experiment->job, "device",
               self->machine ? list_places(self, places, &is_exact) : NULL);

    const char *file = self->kernel_page && !gx_window_shows(self, "lessons")
                           ? gx_kernel_page_get_path(self->kernel_page)
                           : NULL;
    g_autofree char *stem = gx_window_suggest_name(self), *chart = g_strconcat(stem, ".png", NULL);
    g_autofree char *command = gx_command_line_of(
        experiment, places, file, is_as_run(experiment, experiment->job->device) ? chart : NULL,
        &self->style);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), command);
    gx_widget_show_toast(
        TOASTS(self), experiment->job->file && !file
                          ? gx_text(_("Copied the command, which needs the code saved as “%s”"),
                                    experiment->job->file)
                                .text
                      : is_exact ? _("Copied the command")
                                 : _("Copied the command, which takes each machine’s fastest GPU"));
}

static gboolean write_text(const char *path, gpointer text, GError **error)
{
    return gx_file_write(path, text, strlen(text), error);
}

static void on_csv_named(const char *path, gpointer window)
{
    GxMainWindow *self = window;
    g_autoptr(GxExperiment) experiment = gx_window_capture(self);
    g_autofree char *whole = experiment && experiment->runs->len > 0
                                 ? gx_async_save_complete_name(TOASTS(self), path, ".csv")
                                 : NULL;
    if (whole)
        gx_async_save(TOASTS(self), whole, GX_SAVING_OTHER, write_text,
                      gx_reports_to_csv(experiment->runs), g_free);
}

static void on_csv(GtkWidget *widget, const char *action, GVariant *parameter)
{
    ask_for_name(GX_MAIN_WINDOW(widget), _("Export Results"), ".csv", on_csv_named);
}

static void on_devices_named(const char *path, gpointer window)
{
    GxMainWindow *self = window;
    g_autofree char *whole = gx_async_save_complete_name(TOASTS(self), path, ".txt");
    g_autofree char *report = gx_device_text_report(self->machine);
    if (whole)
        gx_async_save(TOASTS(self), whole, GX_SAVING_OTHER, write_text, gx_redact(report), g_free);
}

static void on_devices(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_file_dialog_save(widget, _("Export Device Report"), "devices.txt", on_devices_named);
}

static void export_lesson(GxMainWindow *self, const char *path)
{
    GxExportStyle style;
    if (gx_export_style_parse(&style, &self->style, NULL))
        gx_lesson_page_export(self->lesson_page, path, &style);
}

static void on_replace(AdwMessageDialog *dialog, const char *response, GxMainWindow *self)
{
    export_lesson(self, g_object_get_data(G_OBJECT(dialog), PATH_KEY));
}

/* The file chooser knows nothing of the numbered names. */
static void ask_to_replace(GxMainWindow *self, const char *path, const char *existing)
{
    g_autofree char *name = g_filename_display_basename(existing);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(self), _("Replace Earlier Charts?"), NULL));
    adw_message_dialog_format_body(
        dialog, _("“%s” exists already, and perhaps others with a number."), name);
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "replace", _("_Replace"),
                                     NULL);
    adw_message_dialog_set_response_appearance(dialog, "replace", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "cancel");
    g_object_set_data_full(G_OBJECT(dialog), PATH_KEY, g_strdup(path), g_free);
    g_signal_connect_object(dialog, "response::replace", G_CALLBACK(on_replace), self, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_lesson_named(const char *path, gpointer window)
{
    GxMainWindow *self = window;
    const GxLesson *lesson = gx_lesson_page_get_lesson(self->lesson_page);
    g_autoptr(GError) error = NULL;
    g_autofree char *whole =
        lesson ? gx_async_save_complete_name(TOASTS(self), path, ".png") : NULL;
    g_autoptr(GxOverwriteCheck) uses = gx_window_list_inputs(window, GX_SAVING_OTHER);
    if (whole && !(gx_export_check_name(whole, &error) &&
                   gx_lesson_batch_add_outputs(lesson, &(GxBatchOptions){.chart = whole}, FALSE,
                                               uses, &error)))
        gx_async_save_show_error(TOASTS(self), error->message);
    if (!whole || error)
        return;
    for (guint i = 0; i < lesson->steps->len; i++) {
        g_autofree char *numbered = gx_lesson_batch_chart_path(whole, i);
        if (g_file_test(numbered, G_FILE_TEST_EXISTS)) {
            ask_to_replace(self, whole, numbered);
            return;
        }
    }
    export_lesson(self, whole);
}

static void on_lesson(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_autofree char *name = g_strconcat(
        gx_lesson_page_get_lesson(GX_MAIN_WINDOW(widget)->lesson_page)->name, ".png", NULL);
    gx_file_dialog_save(widget, _("Export a Numbered Chart for Each Step"), name, on_lesson_named);
}

static void on_embed_code(GSimpleAction *action, GVariant *state, gpointer window)
{
    GX_MAIN_WINDOW(window)->style.embeds_code = g_variant_get_boolean(state);
    g_simple_action_set_state(action, state);
}

/* It is off in each new window, so that a choice made for one export is not forgotten. */
void gx_window_add_export_switches(GxMainWindow *self)
{
    static const GActionEntry entry = {
        .name = "embed-code", .state = "false", .change_state = on_embed_code};
    g_action_map_add_action_entries(G_ACTION_MAP(self), &entry, 1, self);
}

void gx_window_install_export_actions(GtkWidgetClass *klass)
{
    gtk_widget_class_install_action(klass, "win.export", NULL, on_export);
    gtk_widget_class_install_action(klass, "win.export-style", NULL, on_style);
    gtk_widget_class_install_action(klass, "win.copy-chart", NULL, on_copy_chart);
    gtk_widget_class_install_action(klass, "win.copy-command", NULL, on_copy_command);
    gtk_widget_class_install_action(klass, "win.export-csv", NULL, on_csv);
    gtk_widget_class_install_action(klass, "win.export-lesson", NULL, on_lesson);
    gtk_widget_class_install_action(klass, "win.export-devices", NULL, on_devices);
}
