/* Acts on the warnings of g++ about a program where nvcc's result would differ. */
#pragma once

#include <glib.h>

/* Fails with a GX_ERROR_COMPILE if device code has an array whose length is not a constant. Removes
 * the warnings about such arrays in host code from the log. */
gboolean gx_compile_warnings_check(const char *preprocessed, GString *log, GError **error);

/* nvcc does not optimise host code, so a function that lacks its `return` statement returns there.
 * Under -O2 it would run on into other code. Returns the text with a statement at the end of each
 * function that the log warns of, or NULL if there is none. */
char *gx_compile_warnings_add_returns(const char *text, const char *log);
