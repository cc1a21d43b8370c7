/* The markup in a lesson's text: {value}, `code` and **bold**. Everything else is plain text. */
#pragma once

#include "program/lesson/step-values.h"

/* Fails if the text names a value that the step does not define. */
gboolean gx_markup_validate(const char *text, const GxStep *step, GError **error);

/* Returns the text with its values filled in, as Pango markup or as plain text. If `values` is
 * NULL, each is shown as an ellipsis. The caller frees it. */
char *gx_markup_render(const char *text, const GxStepValues *values, gboolean as_markup);
