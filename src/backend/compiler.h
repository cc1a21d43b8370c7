/* Compiling at run time. Every compiler runs in a child process, which Stop can end. */
#pragma once

#include <gio/gio.h>

typedef struct {
    char *name; /* the file name that messages show */
    char *text;
    GStrv entries; /* the functions to run */
    GStrv defines; /* NAME=VALUE */
} GxSource;

void gx_source_free(GxSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxSource, gx_source_free)

typedef struct GxCompiler GxCompiler;

struct GxCompiler {
    /* Everything but the source that shapes the output: the version, options and target. */
    char *identity;
    GBytes *(*compile)(const GxCompiler *self, const GxSource *source, GCancellable *cancellable,
                       GError **error);
    GStrv command; /* how `compile` starts it */
};

void gx_compiler_free(GxCompiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCompiler, gx_compiler_free)

/* Runs the compiler's command with `arguments` after it and `input` on its standard input, and
 * gives its standard output. A failure's error carries what it printed. */
GBytes *gx_compiler_run(const GxCompiler *compiler, const char *const *arguments, const char *input,
                        GCancellable *cancellable, GError **error);

/* Adds -DNAME=VALUE for each of the source's defines. */
void gx_source_add_defines(const GxSource *source, GStrvBuilder *arguments);
