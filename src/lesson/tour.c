#include "lesson/tour.h"

#include "core/error.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

struct GxTour {
    GxVenue venue;
    GxLesson *lesson;
    GxTourPlan plan;
    char *chart;
    guint index, n_charts;
    GxPerformance *performance;
    GxTape *tape; /* the recording that is being made, or NULL */
    GCancellable *writing;
    char *trouble; /* of the first step that failed */
};

/* A file for another thread to write: a chart if `export` is set, or else the recording. */
typedef struct {
    GxExport *export;
    GxExperiment *experiment;
    GxTape *tape;
    GxLesson *lesson;
} Parcel;

static void free_parcel(gpointer data)
{
    Parcel *parcel = data;
    g_clear_pointer(&parcel->export, gx_export_free);
    g_clear_pointer(&parcel->experiment, gx_experiment_free);
    g_clear_pointer(&parcel->tape, gx_tape_free);
    g_clear_pointer(&parcel->lesson, gx_lesson_unref);
    g_free(parcel);
}

static void write_parcel(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Parcel *parcel = data;
    GError *error = NULL;
    if (parcel->export ? gx_experiment_write_export(parcel->experiment, parcel->export, &error)
                       : gx_tape_save(parcel->tape, parcel->lesson, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void advance(GxTour *self);

static void on_written(GObject *source, GAsyncResult *result, gpointer data)
{
    GxTour *self = data;
    g_autoptr(GError) error = NULL;
    if (g_task_propagate_boolean(G_TASK(result), &error))
        advance(self);
    else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        self->plan.ended(self, error->message, self->plan.data);
}

static void send(GxTour *self, Parcel parcel)
{
    g_autoptr(GTask) task = g_task_new(NULL, self->writing, on_written, self);
    g_task_set_task_data(task, g_memdup2(&parcel, sizeof parcel), free_parcel);
    g_task_run_in_thread(task, write_parcel);
}

char *gx_tour_chart_path(const char *chart, guint index)
{
    const char *dot = strrchr(chart, '.');
    return g_strdup_printf("%.*s-%02u%s", (int)(dot - chart), chart, index + 1, dot);
}

static void on_changed(GxPerformance *performance, gpointer data)
{
    GxTour *self = data;
    if (!performance->is_done)
        return;
    guint index = self->index++;
    const char *trouble = performance->needs_consent ? _("Its code has not been allowed to run.")
                                                     : performance->trouble;
    if (!trouble && self->tape && performance->figures->missing->len > 0)
        trouble = performance->figures->missing->pdata[0];
    if (!trouble && self->tape && performance->figures->unmeasured->len > 0)
        trouble = performance->figures->unmeasured->pdata[0];
    if (trouble && !self->trouble)
        self->trouble = g_strdup_printf(_("Step %u: %s"), index + 1, trouble);
    if (self->plan.played)
        self->plan.played(performance, index, self->plan.data);
    if (self->tape && performance->report && !trouble)
        gx_tape_add(self->tape, performance->step, performance->report);

    g_autoptr(GxFigure) figure = self->chart ? gx_performance_figure(performance) : NULL;
    if (!figure) {
        advance(self);
        return;
    }
    g_autofree char *path = gx_tour_chart_path(self->chart, index);
    g_autoptr(GError) error = NULL;
    GxExport *export = gx_export_new(figure, path, &self->plan.style, &error);
    self->n_charts += export != NULL;
    if (export)
        send(self, (Parcel){export, gx_performance_experiment(performance)});
    else
        self->plan.ended(self, error->message, self->plan.data);
}

/* Starts the next step, or ends the batch. An incomplete recording is not saved, since it could
 * replace a complete one. */
static void advance(GxTour *self)
{
    g_clear_pointer(&self->performance, gx_performance_free);
    if (self->index < self->lesson->steps->len)
        self->performance = gx_performance_start(
            &self->venue, GX_STEP_AT(self->lesson, self->index), NULL, on_changed, self);
    else if (self->tape && !self->trouble)
        send(self,
             (Parcel){.tape = g_steal_pointer(&self->tape), .lesson = gx_lesson_ref(self->lesson)});
    else
        self->plan.ended(self, self->trouble, self->plan.data);
}

gboolean gx_tour_check_recording(const GxVenue *venue, GError **error)
{
    return venue->device->kind == GX_DEVICE_CUDA || !gx_tape_has_gpu(venue->tape) ||
           gx_refuse(error, _("The lesson has a recording from a GPU, which one from the emulator "
                              "would replace. Record on a GPU, or delete that file first."));
}

void gx_tour_note_inputs(const GxLesson *lesson, gboolean with_recording, GxFileUses *uses)
{
    g_autofree char *recording = with_recording && lesson->path ? gx_tape_path(lesson) : NULL;
    gx_file_uses_read(uses, lesson->path);
    gx_file_uses_read(uses, recording);
    for (guint i = 0; i < lesson->steps->len; i++)
        gx_file_uses_read_job(uses, GX_STEP_AT(lesson, i)->options.job);
}

gboolean gx_tour_note_outputs(const GxLesson *lesson, const GxTourPlan *plan,
                              gboolean names_options, GxFileUses *uses, GError **error)
{
    for (guint i = 0; plan->chart && i < lesson->steps->len; i++) {
        g_autofree char *path = gx_tour_chart_path(plan->chart, i);
        if (!gx_file_uses_write(uses, path, names_options ? "--chart" : NULL, error))
            return FALSE;
    }
    g_autofree char *recording = plan->records && lesson->path ? gx_tape_path(lesson) : NULL;
    return gx_file_uses_write(uses, recording, names_options ? "--record" : NULL, error);
}

GxTour *gx_tour_start(const GxVenue *venue, GxLesson *lesson, const GxTourPlan *plan)
{
    GxTour *self = g_new(GxTour, 1);
    *self = (GxTour){*venue, gx_lesson_ref(lesson), *plan, g_strdup(plan->chart),
                     .writing = g_cancellable_new()};
    if (plan->records) {
        self->tape = gx_tape_new(venue->machine, venue->device->id);
        self->venue.tape = NULL;
    }
    advance(self);
    return self;
}

void gx_tour_free(GxTour *self)
{
    g_cancellable_cancel(self->writing);
    g_object_unref(self->writing);
    g_clear_pointer(&self->performance, gx_performance_free);
    g_clear_pointer(&self->tape, gx_tape_free);
    gx_lesson_unref(self->lesson);
    g_free(self->chart);
    g_free(self->trouble);
    g_free(self);
}

guint gx_tour_count_charts(const GxTour *self)
{
    return self->n_charts;
}
