#include "app/window-inputs.h"

#include "app/window-private.h"
#include "lesson/tour.h"

static void note_page(GxFileUses *uses, GxResultsView *results, GxJob *taken)
{
    g_autoptr(GxJob) job = taken;
    g_autoptr(GxExperiment) experiment = gx_results_view_capture(results, job);
    gx_file_uses_read_experiment(uses, experiment);
}

GxFileUses *gx_window_list_inputs(GtkWidget *widget, GxOutputKind kind)
{
    GxWindow *self = GX_WINDOW(gtk_widget_get_root(widget));
    GxFileUses *uses = gx_file_uses_new();
    note_page(uses, gx_experiment_page_get_results(self->experiment_page),
              gx_experiment_page_new_job(self->experiment_page));
    if (self->kernel_page) {
        note_page(uses, gx_kernel_page_get_results(self->kernel_page),
                  gx_kernel_page_capture_job(self->kernel_page));
        gx_file_uses_read(uses, gx_kernel_page_get_file(self->kernel_page));
    }
    g_autoptr(GxExperiment) inspection =
        self->inspect_page ? gx_inspect_page_capture(self->inspect_page) : NULL;
    gx_file_uses_read_experiment(uses, inspection);

    const GxLesson *lesson =
        self->lesson_page ? gx_lesson_page_get_lesson(self->lesson_page) : NULL;
    if (lesson)
        gx_tour_note_inputs(lesson, kind != GX_OUTPUT_RECORDING, uses);
    if (kind != GX_OUTPUT_EXPERIMENT)
        gx_file_uses_read(uses, self->experiment_path);
    return uses;
}

gboolean gx_window_check_output(GtkWidget *widget, const char *path, GxOutputKind kind,
                                GError **error)
{
    g_autoptr(GxFileUses) uses = gx_window_list_inputs(widget, kind);
    return gx_file_uses_write(uses, path, NULL, error);
}
