/* The list of lessons, and the one that is open. It emits "chart-changed". */
#pragma once

#include "program/lesson/step-run.h"

#include <adwaita.h>

#define GX_TYPE_LESSON_PAGE (gx_lesson_page_get_type())
G_DECLARE_FINAL_TYPE(GxLessonPage, gx_lesson_page, GX, LESSON_PAGE, GtkBox)

/* The client must outlive the page. */
void gx_lesson_page_set_device(GxLessonPage *self, GxClient *client, GxMachine *machine,
                               const GxDevice *device);

/* A teacher's file, which is read again whenever it changes. */
void gx_lesson_page_open(GxLessonPage *self, const char *path, guint step);

/* The lesson and the step, for the next start. `state` may be NULL when it is read. */
void gx_lesson_page_write_place(GxLessonPage *self, JsonObject *state);
void gx_lesson_page_read_place(GxLessonPage *self, JsonObject *state);

/* Plays every step, and draws its chart as for gx_lesson_batch_start(). */
void gx_lesson_page_export(GxLessonPage *self, const char *chart, const GxExportStyle *style);

/* Call it when the window has begun or ended presenting. */
void gx_lesson_page_follow_presenting(GxLessonPage *self);

/* run. */
GActionGroup *gx_lesson_page_get_actions(GxLessonPage *self);

/* These may give NULL. */
const GxLesson *gx_lesson_page_get_lesson(GxLessonPage *self);
const GxFigure *gx_lesson_page_get_figure(GxLessonPage *self);
GxExperiment *gx_lesson_page_capture(GxLessonPage *self);

char *gx_lesson_page_suggest_name(GxLessonPage *self);
