/* Joins the prelude: the C++ headers in prelude/, which are put before every source, and give g++
 * the keywords, types and functions of CUDA C. */
#pragma once

#include <glib.h>

/* Returns the common parts and the rare parts that `code` uses, or all parts if `code` is NULL. The
 * caller frees the text. */
char *gx_emulator_prelude(gboolean is_user_code, const char *code);

/* The same for traced code. `inlines` forces every device function inline, which gives a fuller
 * trace but fails on a recursive function. */
char *gx_emulator_traced_prelude(gboolean inlines, const char *code);

/* The same for code that is compiled for the counter. */
char *gx_emulator_counted_prelude(gboolean is_user_code, const char *code);

/* Returns the prelude for a whole program, which must have GX_PROGRAM defined. */
char *gx_emulator_program_prelude(void);
