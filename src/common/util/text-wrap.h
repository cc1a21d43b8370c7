/* Breaks text into lines that fit a terminal. */
#pragma once

#include <glib.h>

#define GX_WRAP_COLUMNS 80

/* Returns the number of columns that `length` bytes of the text take; a wide character takes two. A
 * negative `length` means all of the text. */
int gx_text_width(const char *text, gssize length);

/* Appends `text` and a newline to `out`, whose last line has reached column `indent`. Further lines
 * begin at that column. A word that is too long, such as a path, is left whole. */
void gx_text_wrap(GString *out, const char *text, int indent);

/* As gx_text_wrap(), for a shell command. Lines end in a backslash, so they can be pasted
 * together. */
void gx_text_wrap_command(GString *out, const char *text, int indent);
