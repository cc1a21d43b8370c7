/* Libraries that are opened at run time, so that one binary serves every machine.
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

/* Everything to try for a library's file name, best first: the bare name, for the loader's own
 * search, then each existing file in the folders where CUDA gets installed. When
 * GPU_EXPLORER_LIBRARY_PATH is set, its folders stand in for all but the package folder. */
GStrv gx_library_candidates(const char *file_name);

/* Opens one file and fills `api`. The handle is for dlclose(). A file that lacks a required
 * function gives GX_ERROR_INVALID. */
void *gx_library_open(const char *path, const GxSymbol *symbols, gpointer api, GError **error);

/* The file that an open library's function is in, or NULL. */
char *gx_library_path_of(const void *function);

/* Opens the first candidate that works. */
void *gx_library_find(const char *file_name, const GxSymbol *symbols, gpointer api, GError **error);

/* Where build-aux/run puts NVIDIA's own packages. */
char *gx_library_package_folder(void);

/* A path as one would type it into a shell. */
char *gx_library_quote_path(const char *path);

/* The command that puts one there. A plain `pip install` is refused on most distributions. */
char *gx_library_install_command(const char *package);

/* Adds the paths that exist under `root`, which is taken literally, and match the glob pattern. */
void gx_library_add_matches(GStrvBuilder *paths, const char *root, const char *pattern,
                            const char *file_name);
