/* Reads lessons: the built-in ones, and those in the user's files. */
#pragma once

#include "program/lesson/lesson.h"

/* Returns the names of the built-in lessons, in order. The caller frees them. */
GStrv gx_lesson_names(void);

/* Returns a built-in lesson in the user's language, or NULL and an error. `name` is its number, or
 * its name with or without the number. */
GxLesson *gx_lesson_find(const char *name, GError **error);

/* Returns the lesson in a file, or NULL and an error that names the file and the line. Any thread
 * may call it. */
GxLesson *gx_lesson_load(const char *path, GError **error);

/* Fills in a new lesson from the text of its file. */
gboolean gx_lesson_parse(GxLesson *self, const char *text, GError **error);
