#include "program/window/window-inputs.h"

#include "program/lesson/lesson-batch.h"
#include "program/window/main-window-private.h"

static void note_page(GxOverwriteCheck *uses, GxResultsView *results, GxJob *taken)
{
    g_autoptr(GxJob) job = taken;
    g_autoptr(GxExperiment) experiment = gx_results_view_capture(results, job);
    gx_overwrite_check_experiment(uses, experiment);
}

GxOverwriteCheck *gx_window_list_inputs(GtkWidget *widget, GxSaveKind kind)
{
    GxMainWindow *self = GX_MAIN_WINDOW(gtk_widget_get_root(widget));
    GxOverwriteCheck *uses = gx_overwrite_check_new();
    note_page(uses, gx_experiment_page_get_results(self->experiment_page),
              gx_experiment_page_new_job(self->experiment_page));
    if (self->kernel_page) {
        note_page(uses, gx_kernel_page_get_results(self->kernel_page),
                  gx_kernel_page_capture_job(self->kernel_page));
        gx_overwrite_check_input(uses, gx_kernel_page_get_file(self->kernel_page));
    }
    g_autoptr(GxExperiment) inspection =
        self->inspect_page ? gx_inspect_page_capture(self->inspect_page) : NULL;
    gx_overwrite_check_experiment(uses, inspection);

    const GxLesson *lesson =
        self->lesson_page ? gx_lesson_page_get_lesson(self->lesson_page) : NULL;
    if (lesson)
        gx_lesson_batch_add_inputs(lesson, kind != GX_SAVING_RECORDING, uses);
    if (kind != GX_SAVING_EXPERIMENT)
        gx_overwrite_check_input(uses, self->experiment_path);
    return uses;
}

gboolean gx_window_check_output(GtkWidget *widget, const char *path, GxSaveKind kind,
                                GError **error)
{
    g_autoptr(GxOverwriteCheck) uses = gx_window_list_inputs(widget, kind);
    return gx_overwrite_check_output(uses, path, NULL, error);
}
