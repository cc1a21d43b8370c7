/* Runs g++, which compiles kernels for the emulator, and the CPU variants that contain a function
 * that the user typed. */
#pragma once

#include "common/util/format.h"
#include "engine/compile/compiler-interface.h"

/* Returns the path of g++, which the caller frees; or NULL, with an error that says how to install
 * it. */
char *gx_gcc_find(GError **error);

/* Returns a new compiler whose command is g++ with `options`, or NULL. The caller sets
 * `compile`. */
GxCompiler *gx_gcc_new(const char *const *options, GError **error);

/* Returns a new compiler for C sources, which must define `void gx_entry(void **arguments)`; or
 * NULL. */
GxCompiler *gx_gcc_new_for_c(GError **error);

/* The output files of one compilation. g++ writes only to files, so these paths lead to files in
 * memory, and a runner that is killed leaves none behind. */
typedef struct {
    GxText object, library;
    int descriptors[2];
} GxTempFiles;

GxTempFiles *gx_temp_files_new(GError **error);
GxTempFiles *gx_temp_files_new_with_object(GBytes *object, GError **error);
void gx_temp_files_free(GxTempFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxTempFiles, gx_temp_files_free)

/* Compiles `text` with these options to the object file, and returns the object's bytes; or with -E
 * or -S, the text that those options produce. `log` may be NULL. */
GBytes *gx_gcc_compile(const GxCompiler *compiler, const char *const *options,
                       const GxSource *source, const char *text, const GxTempFiles *files,
                       char **log, GCancellable *cancellable, GError **error);

/* Assembles `code` to the object file, and returns the object's bytes. */
GBytes *gx_gcc_assemble(const GxCompiler *compiler, const char *code, gsize length,
                        const GxTempFiles *files, GCancellable *cancellable, GError **error);

/* Links the object file into a shared library, and returns the library's bytes. */
GBytes *gx_gcc_link(const GxCompiler *compiler, const char *const *options,
                    const GxTempFiles *files, GCancellable *cancellable, GError **error);
