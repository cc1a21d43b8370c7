/* Finds and opens libraries at run time, so that one binary serves every machine.
 *
 * Each library lists its functions once, in a macro of rows X(required, result, name, parameters).
 * The macros here turn that list into a struct of pointers and into the table that fills it. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    gsize offset;
    gboolean required;
} GxSymbol;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration */
#define GX_SYMBOL_MEMBER(required, result, name, parameters) result(*name) parameters;
/* NOLINTEND(bugprone-macro-parentheses) */

/* Where this is used, `Api` names the struct. */
#define GX_SYMBOL_ROW(required, result, name, parameters) {#name, offsetof(Api, name), required},

/* Returns a new list of the paths to try for a library's file name, best first: the bare name, for
 * the loader's own search, then each existing file in the folders where CUDA gets installed. When
 * GPU_EXPLORER_LIBRARY_PATH is set, its folders replace all but the package folder. */
GStrv gx_library_candidates(const char *file_name);

/* Opens one file and fills `api`. Returns the handle for dlclose(), or NULL. The error is
 * GX_ERROR_INVALID if the file lacks a required function. */
void *gx_library_open(const char *path, const GxSymbol *symbols, gpointer api, GError **error);

/* Returns the path of the open library that a function is in, or NULL. The caller frees it. */
char *gx_library_path_of(const void *function);

/* Opens the first candidate that works, as gx_library_open() does. */
void *gx_library_find(const char *file_name, const GxSymbol *symbols, gpointer api, GError **error);

/* Returns the folder into which build-aux/run installs NVIDIA's Python packages. The caller frees
 * it. */
char *gx_library_package_folder(void);

/* Returns a path as one would type it into a shell. The caller frees it. */
char *gx_library_quote_path(const char *path);

/* Returns the command that installs a Python package into the package folder. A plain `pip install`
 * is refused on most distributions. The caller frees it. */
char *gx_library_install_command(const char *package);

/* Adds the paths that exist under `root`, which is taken literally, and match the glob pattern. */
void gx_library_add_matches(GStrvBuilder *paths, const char *root, const char *pattern,
                            const char *file_name);
