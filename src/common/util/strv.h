/* NULL-terminated lists of strings, and looking up a name in a list or a table. */
#pragma once

#include <glib.h>

/* Returns the index of `name`, or -1. */
int gx_strv_find(const char *const *names, const char *name);

/* Adds `name` to the array unless an equal string is there. Takes ownership of `name`. */
void gx_strv_add_once(GPtrArray *names, char *name);

void gx_strv_sort(const char **names);

/* Returns "a, b, c". The caller frees it. */
char *gx_strv_join(const char *const *names);

/* Splits a comma-separated list and trims the items. Commas inside parentheses do not split. The
 * caller frees the result. */
GStrv gx_strv_split(const char *text);

/* As gx_strv_find(), but also sets an error if the name is not found. `error_format` is
 * translated, and has one %s for the name and one for the list of choices. */
int gx_strv_choose(const char *const *names, const char *name, const char *error_format,
                   GError **error);

/* Returns the `name` members of a table of structs that ends with a NULL name. The caller frees the
 * list with g_free(); the strings belong to the table. */
#define gx_strv_of_rows(table) gx_strv_collect(&(table)->name, sizeof *(table))
const char **gx_strv_collect(const char *const *first, gsize stride);

/* Returns the index of the row of such a table that has the name, or -1. */
#define gx_find_row(table, wanted) gx_strv_search(&(table)->name, sizeof *(table), wanted)
int gx_strv_search(const char *const *first, gsize stride, const char *name);
