/* The token rewriter: turns a preprocessed CUDA program into C++ that g++ compiles. Nothing is
 * parsed, and every token stays on its line. CUDA's keywords must have come through the
 * preprocessor unchanged. */
#pragma once

#include <glib.h>

/* Returns the new text, which the caller frees; or NULL with a GX_ERROR_COMPILE. `index` is the
 * file's place among the job's sources. */
char *gx_rewrite_program(const char *preprocessed, guint index, GError **error);
