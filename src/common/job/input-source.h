/* Parses the source of an input: the text that says what an array holds. It is a file's name, a
 * keyword, a list or an expression. */
#pragma once

#include <glib.h>

/* Returns the expression that a source stands for: "1" for `ones`, and the source itself if it is
 * no keyword. Returns NULL for `random`. */
const char *gx_input_expression(const char *source);

/* The variables of those expressions: the index i and the length n. */
extern const char *const gx_input_variables[];

gboolean gx_input_is_file(const char *source);

/* `empty` gives zeros in a run, but Inspect reports a read of an element that nothing has
 * written. */
static inline gboolean gx_input_is_empty(const char *source)
{
    return g_strcmp0(source, "empty") == 0;
}

/* Returns the part of `source` that names a table's column, such as "height" in "data.csv:height";
 * or NULL. */
const char *gx_input_column(const char *source);

/* Returns the path in a source that names a file, without the column. The caller frees it. */
char *gx_input_path(const char *source);

/* A list such as {1, 2, 1} is repeated until the array is full. */
static inline gboolean gx_input_is_list(const char *source)
{
    return source && *source == '{';
}

/* Returns a list's values as a GArray of double, or NULL on error. The caller unrefs it. */
GArray *gx_input_parse_list(const char *source, GError **error);

/* Returns whether a source that is not a file's name can be parsed. */
gboolean gx_input_validate(const char *source, GError **error);
