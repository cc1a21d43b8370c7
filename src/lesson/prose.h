/* The markup in a lesson's text: {value}, `code` and **bold**. Everything else is plain text. */
#pragma once

#include "lesson/figures.h"

/* Fails if the text names a value that the step does not define. */
gboolean gx_prose_check(const char *text, const GxStep *step, GError **error);

/* Returns the text with its values filled in, as Pango markup or as plain text. If `values` is
 * NULL, each is shown as an ellipsis. The caller frees it. */
char *gx_prose_spell(const char *text, const GxFigures *figures, gboolean as_markup);
