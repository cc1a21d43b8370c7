/* The interface of the compilers that are used at run time, NVRTC and g++. Each runs in a child
 * process, so that Stop can end it. */
#pragma once

#include "engine/compile/compile-result.h"

#include <gio/gio.h>

/* What a compilation is to produce. */
typedef enum {
    GX_COMPILE_IMAGE,
    GX_COMPILE_MESSAGES,  /* nothing but the log; from NVRTC, the PTX too */
    GX_COMPILE_TRACE,     /* from the emulator's compiler: an image for the tracer */
    GX_COMPILE_RESOURCES, /* from NVRTC: a log that has each kernel's registers */
    GX_COMPILE_COUNT,     /* from the emulator's compiler: an image for the counter */
} GxCompileMode;

/* A source to compile. It owns all its members. */
typedef struct {
    char *name; /* the file name that messages show */
    char *text;
    GStrv entries; /* the functions to run */
    GStrv defines; /* NAME=VALUE */
    /* Whether it is user code, whose entries may be any C++ names, and whose faults are traced to
     * lines. */
    gboolean is_user_code;
    /* For user code: the C++ names of the variables that the host reaches; or NULL. */
    GStrv variables;
    GxCompileMode mode;
} GxSource;

void gx_source_free(GxSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxSource, gx_source_free)

typedef struct GxCompiler GxCompiler;

struct GxCompiler {
    /* Everything but the source that affects the output, for the cache's key: the version, options
     * and target. */
    char *identity;
    /* Returns a new result, or NULL on failure. */
    GxCompileResult *(*compile)(const GxCompiler *self, const GxSource *source,
                                GCancellable *cancellable, GError **error);
    GStrv command;      /* the program, and its first arguments */
    int architecture;   /* what its sources see as __CUDA_ARCH__ */
    int cuda_version;   /* NVRTC's, as 11020 for 11.2; 0 for g++ */
    double timeout_s;   /* for each child process */
    gsize memory_bytes; /* likewise; 0 for no limit */
    /* Called in each child process, before it starts the command; or NULL. */
    void (*confine)(const GxCompiler *self);
};

/* Returns a compiler with the default limits. Takes ownership of `command`. The caller sets
 * `identity` and `compile`. */
GxCompiler *gx_compiler_new(GStrv command);
void gx_compiler_free(GxCompiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCompiler, gx_compiler_free)

/* Runs the compiler's command, followed by `arguments`, with `input` on its standard input. Returns
 * its standard output, or NULL on failure. Its messages go to `log`, which may be NULL, or on
 * failure into a GX_ERROR_COMPILE. An input that could make it read other files is refused. */
GBytes *gx_compiler_run(const GxCompiler *compiler, const char *const *arguments, const char *input,
                        char **log, GCancellable *cancellable, GError **error);

/* Adds -DNAME=VALUE for each of the source's defines. */
void gx_source_add_defines(const GxSource *source, GStrvBuilder *arguments);
