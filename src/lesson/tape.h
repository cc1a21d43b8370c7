/* A teacher's recording of a lesson: the machine, and the results of each step. Its file is beside
 * the lesson's, and is used on computers without a GPU. docs/formats.md describes it. */
#pragma once

#include "core/report.h"
#include "lesson/lesson.h"

#define GX_TAPE_EXTENSION ".recording"

typedef struct {
    GxMachine *machine;
    char *device;     /* the id of the device that ran the steps */
    GHashTable *runs; /* a step's command → GxReport */
} GxTape;

GxTape *gx_tape_new(GxMachine *machine, const char *device);
void gx_tape_free(GxTape *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxTape, gx_tape_free)

/* Returns the path of the lesson's recording. The lesson must have a path. The caller frees it. */
char *gx_tape_path(const GxLesson *lesson);

/* Loading returns NULL without an error if the lesson has no recording. Any thread may call these
 * two. */
GxTape *gx_tape_load(const GxLesson *lesson, GError **error);
gboolean gx_tape_save(const GxTape *self, const GxLesson *lesson, GError **error);

/* Keeps a reference to `report`. */
void gx_tape_add(GxTape *self, const GxStep *step, GxReport *report);

/* Returns the step's run, which belongs to `self`; or NULL if the step's command or code has
 * changed since it was recorded. `self` may be NULL. */
GxReport *gx_tape_find(const GxTape *self, const GxStep *step);

/* Returns whether the recording was made on a GPU. `self` may be NULL. */
gboolean gx_tape_has_gpu(const GxTape *self);
