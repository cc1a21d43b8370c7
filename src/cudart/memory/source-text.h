/* Reads the text of a program's lines, for the names and the hints in findings. */
#pragma once

#include "cudart/base/call-site.h"

/* Returns how often this has been called before with the same site and `purpose`, which is any
 * address that belongs to the caller. */
guint gx_source_count_visit(GxCallSite site, const void *purpose);

/* Returns the text of an argument, counted from 0, of the call on this line whose function's name
 * matches the regular expression; or NULL if that is not clear. If the line has several such calls,
 * `visit` says how many were made before. The caller frees the text. */
char *gx_source_argument(GxCallSite site, const char *function, guint visit, guint argument);

/* Return whether the line, or any line of its file, matches the regular expression. */
gboolean gx_source_line_matches(GxCallSite site, const char *pattern);
gboolean gx_source_file_matches(GxCallSite site, const char *pattern);

/* Returns whether the line has this name as a whole word. */
gboolean gx_source_line_names(GxCallSite site, const char *name);

/* These judge an expression on the line. The first returns whether anything in it, or in the
 * definitions of its names, suggests a number of bytes. The second returns whether nothing does,
 * and the file multiplies the same expression by a `sizeof` elsewhere. */
gboolean gx_source_may_be_bytes(GxCallSite site, const char *expression);
gboolean gx_source_counts_elements(GxCallSite site, const char *expression);

/* Returns the value of an expression's only `sizeof`, if that is of a basic type, of a pointer type
 * or of `pointer`, which is a pointer's name or NULL; and otherwise 0. The caller frees `operand`.
 */
gsize gx_source_sizeof(const char *expression, const char *pointer, char **operand);
