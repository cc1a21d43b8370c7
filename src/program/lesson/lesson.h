/* A lesson: a list of steps, each with text and usually a command whose chart is shown.
 * docs/user/lessons.md describes the file. */
#pragma once

#include "program/options/run-options.h"

#define GX_LESSON_EXTENSION ".lesson"

typedef enum {
    GX_STEP_TEXT, /* a step without a command */
    GX_STEP_RUN,
    GX_STEP_INSPECT,
    GX_STEP_DEVICES,
} GxStepKind;

/* A value for the step's text, from a line "figure NAME as UNIT: FORMULA". */
typedef struct {
    char *name, *formula;
    char *unit; /* NULL if the formula decides */
} GxNamedValue;

typedef struct {
    char *title;
    GPtrArray *paragraphs;
    char *question; /* or NULL; the chart and the answer are hidden while it is asked */
    gboolean is_exercise;
    GPtrArray *choices;
    char *answer;

    GxStepKind kind;
    char *command;        /* without the program's name */
    GxRunOptions options; /* for a run or an inspection */
    GStrv controls;       /* the job's fields that the student can change; or NULL */
    GArray *values;       /* GxNamedValue; each may use those before it */
    GPtrArray *claims;    /* comparisons that the text relies on */
} GxStep;

typedef struct {
    char *name; /* the file's name, without its folder and extension */
    char *path; /* NULL for a built-in lesson */
    char *title, *summary;
    GPtrArray *steps;
    GxLessonCode lesson_code;
} GxLesson;

#define GX_STEP_AT(lesson, index) ((const GxStep *)(lesson)->steps->pdata[index])

/* Returns a lesson without steps. `name` is its file's name. `path` is NULL for a built-in lesson.
 */
GxLesson *gx_lesson_new(const char *name, const char *path);
GxLesson *gx_lesson_ref(GxLesson *self);
void gx_lesson_unref(GxLesson *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxLesson, gx_lesson_unref)

/* Adds an empty step, which belongs to the lesson. */
GxStep *gx_lesson_add_step(GxLesson *self);

gboolean gx_step_has_value(const GxStep *step, const char *name);

/* Returns all the code from the lesson that a step would run, headers included, for the user to
 * review; or NULL if there is none. The caller frees it. */
char *gx_step_code(const GxStep *step);
