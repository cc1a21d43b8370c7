/* Runs all of a lesson's steps one after another, to print them, to export their charts, or to
 * record them. */
#pragma once

#include "program/experiment/overwrite-check.h"
#include "program/lesson/step-run.h"

typedef struct GxLessonBatch GxLessonBatch;

typedef struct {
    const char *chart; /* "slides/warps.png" makes slides/warps-01.png and so on; or NULL */
    GxExportStyle style;
    gboolean records; /* save a recording; the lesson must have a path */

    /* Called after each step. It may be NULL. */
    void (*played)(const GxStepRun *run, guint index, gpointer data);
    /* Called at the end, with the error of the first step that failed or of a file that could not
     * be written; or with NULL. It may free the batch. */
    void (*ended)(GxLessonBatch *batch, const char *error_text, gpointer data);
    gpointer data;
} GxBatchOptions;

/* Fails if a new recording would replace one from a GPU with one from the emulator. */
gboolean gx_lesson_batch_check_recording(const GxLessonContext *context, GError **error);

/* Adds the files that the lesson reads to the check, and its recording if `with_recording`. */
void gx_lesson_batch_add_inputs(const GxLesson *lesson, gboolean with_recording,
                                GxOverwriteCheck *check);

/* Adds the charts and the recording that the batch would write, as gx_overwrite_check_output()
 * does. With `names_options`, an error names the command-line option. */
gboolean gx_lesson_batch_add_outputs(const GxLesson *lesson, const GxBatchOptions *options,
                                     gboolean names_options, GxOverwriteCheck *check,
                                     GError **error);

/* Everything that `context` points to must outlive the batch. */
GxLessonBatch *gx_lesson_batch_start(const GxLessonContext *context, GxLesson *lesson,
                                     const GxBatchOptions *options);

/* Cancels the batch, if it has not ended. */
void gx_lesson_batch_free(GxLessonBatch *self);

guint gx_lesson_batch_count_charts(const GxLessonBatch *self);

/* Returns the name of the chart of step `index`, which counts from 0. The caller frees it. */
char *gx_lesson_batch_chart_path(const char *chart, guint index);
