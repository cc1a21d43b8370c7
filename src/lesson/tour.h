/* Runs all of a lesson's steps one after another, to print them, to export their charts, or to
 * record them. */
#pragma once

#include "experiment/overwrite.h"
#include "lesson/performance.h"

typedef struct GxTour GxTour;

typedef struct {
    const char *chart; /* "slides/warps.png" makes slides/warps-01.png and so on; or NULL */
    GxExportStyle style;
    gboolean records; /* save a recording; the lesson must have a path */

    /* Called after each step. It may be NULL. */
    void (*played)(const GxPerformance *performance, guint index, gpointer data);
    /* Called at the end, with the error of the first step that failed or of a file that could not
     * be written; or with NULL. It may free the batch. */
    void (*ended)(GxTour *tour, const char *trouble, gpointer data);
    gpointer data;
} GxTourPlan;

/* Fails if a new recording would replace one from a GPU with one from the emulator. */
gboolean gx_tour_check_recording(const GxVenue *venue, GError **error);

/* Adds the files that the lesson reads to the check, and its recording if `with_recording`. */
void gx_tour_note_inputs(const GxLesson *lesson, gboolean with_recording, GxFileUses *uses);

/* Adds the charts and the recording that the batch would write, as gx_overwrite_check_output()
 * does. With `names_options`, an error names the command-line option. */
gboolean gx_tour_note_outputs(const GxLesson *lesson, const GxTourPlan *plan,
                              gboolean names_options, GxFileUses *uses, GError **error);

/* Everything that `context` points to must outlive the batch. */
GxTour *gx_tour_start(const GxVenue *venue, GxLesson *lesson, const GxTourPlan *plan);

/* Cancels the batch, if it has not ended. */
void gx_tour_free(GxTour *self);

guint gx_tour_count_charts(const GxTour *self);

/* Returns the name of the chart of step `index`, which counts from 0. The caller frees it. */
char *gx_tour_chart_path(const char *chart, guint index);
