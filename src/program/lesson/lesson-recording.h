/* A teacher's recording of a lesson: the machine, and the results of each step. Its file is beside
 * the lesson's, and is used on computers without a GPU. docs/user/formats.md describes it. */
#pragma once

#include "common/result/report.h"
#include "program/lesson/lesson.h"

#define GX_RECORDING_EXTENSION ".recording"

typedef struct {
    GxMachine *machine;
    char *device;     /* the id of the device that ran the steps */
    GHashTable *runs; /* a step's command → GxReport */
} GxLessonRecording;

GxLessonRecording *gx_lesson_recording_new(GxMachine *machine, const char *device);
void gx_lesson_recording_free(GxLessonRecording *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxLessonRecording, gx_lesson_recording_free)

/* Returns the path of the lesson's recording. The lesson must have a path. The caller frees it. */
char *gx_lesson_recording_path(const GxLesson *lesson);

/* Loading returns NULL without an error if the lesson has no recording. Any thread may call these
 * two. */
GxLessonRecording *gx_lesson_recording_load(const GxLesson *lesson, GError **error);
gboolean gx_lesson_recording_save(const GxLessonRecording *self, const GxLesson *lesson,
                                  GError **error);

/* Keeps a reference to `report`. */
void gx_lesson_recording_add(GxLessonRecording *self, const GxStep *step, GxReport *report);

/* Returns the step's run, which belongs to `self`; or NULL if the step's command or code has
 * changed since it was recorded. `self` may be NULL. */
GxReport *gx_lesson_recording_find(const GxLessonRecording *self, const GxStep *step);

/* Returns whether the recording was made on a GPU. `self` may be NULL. */
gboolean gx_lesson_recording_has_gpu(const GxLessonRecording *self);
