/* g++, which compiles kernels for the emulator and the CPU variants that contain typed functions.
 */
#pragma once

#include "backend/compiler.h"

/* Its path. The error says how to install it. */
char *gx_gcc_find(GError **error);

/* A compiler whose command is g++ with `options`. The caller sets `compile`. */
GxCompiler *gx_gcc_new(const char *const *options, GError **error);

/* For C sources, which must define `void gx_entry(void **arguments)`. */
GxCompiler *gx_gcc_new_for_c(GError **error);

/* g++ writes only to files. These paths lead to files in memory, so that a runner which is killed
 * leaves none behind. */
typedef struct {
    char *object, *library;
    int descriptors[2];
} GxScratch;

GxScratch *gx_scratch_new(GError **error);
void gx_scratch_free(GxScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxScratch, gx_scratch_free)

/* Compiles `text` with these options to the scratch object, and gives the object's bytes; with -E
 * or -S, the text that those give. `log` may be NULL. */
GBytes *gx_gcc_compile(const GxCompiler *compiler, const char *const *options,
                       const GxSource *source, const char *text, const GxScratch *scratch,
                       char **log, GCancellable *cancellable, GError **error);

/* Assembles `code` to the scratch object, and returns the object's bytes. */
GBytes *gx_gcc_assemble(const GxCompiler *compiler, const char *code, gsize length,
                        const GxScratch *scratch, GCancellable *cancellable, GError **error);

/* Links the scratch object into a shared library, and gives the library's bytes. */
GBytes *gx_gcc_link(const GxCompiler *compiler, const char *const *options,
                    const GxScratch *scratch, GCancellable *cancellable, GError **error);
