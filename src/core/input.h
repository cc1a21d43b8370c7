/* The texts that say what an array holds: a file, a keyword, a list or an expression. */
#pragma once

#include <glib.h>

/* The expression that an input's text stands for, or NULL for `random`. */
const char *gx_input_expression(const char *source);
extern const char *const gx_input_variables[];

gboolean gx_input_is_file(const char *source);

/* Zeros in a run, but Inspect reports a read of what nothing has written. */
static inline gboolean gx_input_is_empty(const char *source)
{
    return g_strcmp0(source, "empty") == 0;
}

/* The column that follows a table's name, as in "data.csv:height"; or NULL. */
const char *gx_input_column(const char *source);

/* {1, 2, 1}, which repeats until the array is full. */
static inline gboolean gx_input_is_list(const char *source)
{
    return source && *source == '{';
}

/* A GArray of double. */
GArray *gx_input_list(const char *source, GError **error);

/* For any source but a file. */
gboolean gx_input_check(const char *source, GError **error);
