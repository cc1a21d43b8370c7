/* Compiling at run time. Every compiler runs in a child process, which Stop can end. */
#pragma once

#include <gio/gio.h>

typedef enum {
    GX_GOAL_IMAGE,
    GX_GOAL_MESSAGES,  /* nothing but the log; from NVRTC, the PTX too */
    GX_GOAL_TRACE,     /* from the emulator's compiler: an image for src/inspect */
    GX_GOAL_RESOURCES, /* from NVRTC: a log that has each kernel's registers */
} GxGoal;

typedef struct {
    char *name; /* the file name that messages show */
    char *text;
    GStrv entries; /* the functions to run */
    GStrv defines; /* NAME=VALUE */
    /* A user's code, whose entries may be any C++ names, and whose faults are traced to lines. */
    gboolean is_own;
    GStrv variables; /* of such code: the C++ names of those that the host reaches; or NULL */
    GxGoal goal;
} GxSource;

void gx_source_free(GxSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxSource, gx_source_free)

typedef struct {
    GBytes *image;
    char *log, *ptx; /* never NULL */
    GStrv names;     /* in the image, of a user's entries and then of their variables */
} GxProduct;

/* Copies what it is given, any of which may be NULL. */
GxProduct *gx_product_new(GBytes *image, const char *log, const char *ptx,
                          const char *const *names);
void gx_product_free(GxProduct *product);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxProduct, gx_product_free)

/* For a pipe or a file. Bytes that are no product unpack as an empty one. */
GBytes *gx_product_pack(const GxProduct *product);
GxProduct *gx_product_unpack(GBytes *bytes);

typedef struct GxCompiler GxCompiler;

struct GxCompiler {
    /* Everything but the source that shapes the output: the version, options and target. */
    char *identity;
    GxProduct *(*compile)(const GxCompiler *self, const GxSource *source, GCancellable *cancellable,
                          GError **error);
    GStrv command;      /* how `compile` starts it */
    int architecture;   /* what its sources see as __CUDA_ARCH__ */
    int cuda_version;   /* NVRTC's, as 11020 for 11.2; 0 for g++ */
    double timeout_s;   /* for each child */
    gsize memory_bytes; /* likewise; 0 for no limit */
};

/* Takes `command`, and has the usual limits. */
GxCompiler *gx_compiler_new(GStrv command);
void gx_compiler_free(GxCompiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCompiler, gx_compiler_free)

/* Runs the compiler's command with `arguments` after it and `input` on its standard input, and
 * gives its standard output. What it says goes to `log`, which may be NULL, or else into a
 * GX_ERROR_COMPILE. An input that could make it read other files is refused. */
GBytes *gx_compiler_run(const GxCompiler *compiler, const char *const *arguments, const char *input,
                        char **log, GCancellable *cancellable, GError **error);

/* The error of a source that does not compile, with the messages after its first line. */
void gx_compiler_refuse(GError **error, const char *log);

/* Adds -DNAME=VALUE for each of the source's defines. */
void gx_source_add_defines(const GxSource *source, GStrvBuilder *arguments);
