/* All of a lesson's steps, played one after another: to print them, to draw their charts, or to
 * record them. */
#pragma once

#include "experiment/overwrite.h"
#include "lesson/performance.h"

typedef struct GxTour GxTour;

typedef struct {
    const char *chart; /* "slides/warps.png" makes slides/warps-01.png and so on; or NULL */
    GxExportStyle style;
    gboolean records; /* the lesson must have a path */

    /* After each step. It may be NULL. */
    void (*played)(const GxPerformance *performance, guint index, gpointer data);
    /* At the end, with what could not be written, or NULL. It may free the tour. */
    void (*ended)(GxTour *tour, const char *trouble, gpointer data);
    gpointer data;
} GxTourPlan;

/* Whether the venue's recording may be replaced by a new one. */
gboolean gx_tour_check_recording(const GxVenue *venue, GError **error);

/* Notes the files that the lesson reads, and `with_recording` its recording too. */
void gx_tour_note_inputs(const GxLesson *lesson, gboolean with_recording, GxFileUses *uses);

/* Notes the charts and the recording that the plan would write, as gx_file_uses_write() does. With
 * `names_options`, a refusal names the command line's option. */
gboolean gx_tour_note_outputs(const GxLesson *lesson, const GxTourPlan *plan,
                              gboolean names_options, GxFileUses *uses, GError **error);

/* The venue's parts must outlive the tour. */
GxTour *gx_tour_start(const GxVenue *venue, GxLesson *lesson, const GxTourPlan *plan);

/* Stops it too. */
void gx_tour_free(GxTour *self);

guint gx_tour_count_charts(const GxTour *self);

char *gx_tour_chart_path(const char *chart, guint index);
