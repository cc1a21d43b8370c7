#include "program/lesson/lesson-batch.h"

#include "common/util/error.h"

#include <glib/gi18n.h>

struct GxLessonBatch {
    GxLessonContext context;
    GxLesson *lesson;
    GxBatchOptions options;
    char *chart; /* a copy of `options.chart` */
    guint index, n_charts;
    GxStepRun *run;
    GxLessonRecording *recording; /* the recording that is being made, or NULL */
    GCancellable *writing;
    char *error_text; /* of the first step that failed */
};

/* A file for another thread to write: a chart if `export` is set, or else the recording. */
typedef struct {
    GxExport *export;
    GxExperiment *experiment;
    GxLessonRecording *recording;
    GxLesson *lesson;
} WriteTask;

static void free_write_task(gpointer data)
{
    WriteTask *work = data;
    g_clear_pointer(&work->export, gx_export_free);
    g_clear_pointer(&work->experiment, gx_experiment_free);
    g_clear_pointer(&work->recording, gx_lesson_recording_free);
    g_clear_pointer(&work->lesson, gx_lesson_unref);
    g_free(work);
}

static void write_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const WriteTask *work = data;
    GError *error = NULL;
    if (work->export ? gx_experiment_write_export(work->experiment, work->export, &error)
                     : gx_lesson_recording_save(work->recording, work->lesson, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void advance(GxLessonBatch *self);

static void on_written(GObject *source, GAsyncResult *result, gpointer data)
{
    GxLessonBatch *self = data;
    g_autoptr(GError) error = NULL;
    if (g_task_propagate_boolean(G_TASK(result), &error))
        advance(self);
    else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        self->options.ended(self, error->message, self->options.data);
}

static void start_writing(GxLessonBatch *self, WriteTask work)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->writing, on_written, self);
    g_task_set_task_data(task, g_memdup2(&work, sizeof work), free_write_task);
    g_task_run_in_thread(task, write_in_thread);
}

char *gx_lesson_batch_chart_path(const char *chart, guint index)
{
    const char *dot = strrchr(chart, '.');
    return g_strdup_printf("%.*s-%02u%s", (int)(dot - chart), chart, index + 1, dot);
}

static void on_changed(GxStepRun *run, gpointer data)
{
    GxLessonBatch *self = data;
    if (!run->is_done)
        return;
    guint index = self->index++;
    const char *error_text =
        run->needs_consent ? _("Its code has not been allowed to run.") : run->error_text;
    if (!error_text && self->recording && run->values->missing->len > 0)
        error_text = run->values->missing->pdata[0];
    if (!error_text && self->recording && run->values->unmeasured->len > 0)
        error_text = run->values->unmeasured->pdata[0];
    if (error_text && !self->error_text)
        self->error_text = g_strdup_printf(_("Step %u: %s"), index + 1, error_text);
    if (self->options.played)
        self->options.played(run, index, self->options.data);
    if (self->recording && run->report && !error_text)
        gx_lesson_recording_add(self->recording, run->step, run->report);

    g_autoptr(GxFigure) figure = self->chart ? gx_step_run_figure(run) : NULL;
    if (!figure) {
        advance(self);
        return;
    }
    g_autofree char *path = gx_lesson_batch_chart_path(self->chart, index);
    g_autoptr(GError) error = NULL;
    GxExport *export = gx_export_new(figure, path, &self->options.style, &error);
    self->n_charts += export != NULL;
    if (export)
        start_writing(self, (WriteTask){export, gx_step_run_experiment(run)});
    else
        self->options.ended(self, error->message, self->options.data);
}

/* Starts the next step, or ends the batch. An incomplete recording is not saved, since it could
 * replace a complete one. */
static void advance(GxLessonBatch *self)
{
    g_clear_pointer(&self->run, gx_step_run_free);
    if (self->index < self->lesson->steps->len)
        self->run = gx_step_run_start(&self->context, GX_STEP_AT(self->lesson, self->index), NULL,
                                      on_changed, self);
    else if (self->recording && !self->error_text)
        start_writing(self, (WriteTask){.recording = g_steal_pointer(&self->recording),
                                        .lesson = gx_lesson_ref(self->lesson)});
    else
        self->options.ended(self, self->error_text, self->options.data);
}

gboolean gx_lesson_batch_check_recording(const GxLessonContext *context, GError **error)
{
    return context->device->kind == GX_DEVICE_CUDA ||
           !gx_lesson_recording_has_gpu(context->recording) ||
           gx_refuse(error, _("The lesson has a recording from a GPU, which one from the emulator "
                              "would replace. Record on a GPU, or delete that file first."));
}

void gx_lesson_batch_add_inputs(const GxLesson *lesson, gboolean with_recording,
                                GxOverwriteCheck *check)
{
    g_autofree char *recording =
        with_recording && lesson->path ? gx_lesson_recording_path(lesson) : NULL;
    gx_overwrite_check_input(check, lesson->path);
    gx_overwrite_check_input(check, recording);
    GX_FOR_PTRS (const GxStep, step, lesson->steps)
        gx_overwrite_check_job(check, step->options.job);
}

gboolean gx_lesson_batch_add_outputs(const GxLesson *lesson, const GxBatchOptions *options,
                                     gboolean names_options, GxOverwriteCheck *check,
                                     GError **error)
{
    for (guint i = 0; options->chart && i < lesson->steps->len; i++) {
        g_autofree char *path = gx_lesson_batch_chart_path(options->chart, i);
        if (!gx_overwrite_check_output(check, path, names_options ? "--chart" : NULL, error))
            return FALSE;
    }
    g_autofree char *recording =
        options->records && lesson->path ? gx_lesson_recording_path(lesson) : NULL;
    return gx_overwrite_check_output(check, recording, names_options ? "--record" : NULL, error);
}

GxLessonBatch *gx_lesson_batch_start(const GxLessonContext *context, GxLesson *lesson,
                                     const GxBatchOptions *options)
{
    GxLessonBatch *self = g_new(GxLessonBatch, 1);
    *self = (GxLessonBatch){*context, gx_lesson_ref(lesson), *options, g_strdup(options->chart),
                            .writing = g_cancellable_new()};
    if (options->records) {
        self->recording = gx_lesson_recording_new(context->machine, context->device->id);
        self->context.recording = NULL;
    }
    advance(self);
    return self;
}

void gx_lesson_batch_free(GxLessonBatch *self)
{
    g_cancellable_cancel(self->writing);
    g_object_unref(self->writing);
    g_clear_pointer(&self->run, gx_step_run_free);
    g_clear_pointer(&self->recording, gx_lesson_recording_free);
    gx_lesson_unref(self->lesson);
    g_free(self->chart);
    g_free(self->error_text);
    g_free(self);
}

guint gx_lesson_batch_count_charts(const GxLessonBatch *self)
{
    return self->n_charts;
}
