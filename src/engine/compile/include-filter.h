/* Keeps a source from making a compiler read other files.
 *
 * These functions look at characters, not at tokens: a source could be written so that our
 * tokenizer and the compiler's disagree about where a string or a comment ends. */
#pragma once

#include <glib.h>

/* With this option g++ itself refuses every #include, before it opens the file. */
#define GX_NO_INCLUDES_OPTION "-fmax-include-depth=0"

/* Fails with GX_ERROR_COMPILE if the text has anything that might be an #embed or, with
 * `checks_includes`, an #include of anything but a system header by its plain name. */
gboolean gx_include_filter_check(const char *text, gboolean checks_includes, GError **error);

/* Returns a copy of assembly code in which the directives that read a file, and those that could
 * put such a directive together, are syntax errors. Strings keep their values. */
char *gx_include_filter_assembly(const char *code, gsize length);
