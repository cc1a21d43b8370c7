/* A lesson's sentences, with their {figures}, `code` and **stress**. Nothing else in them is
 * markup.
 */
#pragma once

#include "lesson/figures.h"

/* Whether the step has every figure that the text names. */
gboolean gx_prose_check(const char *text, const GxStep *step, GError **error);

/* As Pango's markup, or as plain text. While `figures` is NULL, each is three dots. */
char *gx_prose_spell(const char *text, const GxFigures *figures, gboolean as_markup);
