/* A teacher's recording of a lesson: the machine, and each step's run. It lies beside the lesson,
 * and stands in for a GPU. docs/formats.md describes the file. */
#pragma once

#include "core/report.h"
#include "lesson/lesson.h"

#define GX_TAPE_EXTENSION ".recording"

typedef struct {
    GxMachine *machine;
    char *device;     /* the id of the one that was used */
    GHashTable *runs; /* a step's command → GxReport */
} GxTape;

GxTape *gx_tape_new(GxMachine *machine, const char *device);
void gx_tape_free(GxTape *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxTape, gx_tape_free)

/* For a lesson that has a path. */
char *gx_tape_path(const GxLesson *lesson);

/* NULL, and no error, for a lesson that has none. Any thread may call these two. */
GxTape *gx_tape_load(const GxLesson *lesson, GError **error);
gboolean gx_tape_save(const GxTape *self, const GxLesson *lesson, GError **error);

void gx_tape_add(GxTape *self, const GxStep *step, GxReport *report);

/* NULL if the step's command or its code has changed since. `self` may be NULL. */
GxReport *gx_tape_find(const GxTape *self, const GxStep *step);

/* Whether it was made on one. `self` may be NULL. */
gboolean gx_tape_has_gpu(const GxTape *self);
