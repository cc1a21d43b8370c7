/* What a compilation produces: an image with its log, or an error. */
#pragma once

#include <glib.h>

typedef struct {
    GBytes *image;
    char *log, *ptx; /* never NULL */
    GStrv names;     /* what the image calls a user's entries, and then their variables */
} GxCompileResult;

/* Copies its arguments, any of which may be NULL. */
GxCompileResult *gx_compile_result_new(GBytes *image, const char *log, const char *ptx,
                                       const char *const *names);
void gx_compile_result_free(GxCompileResult *compiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GxCompileResult, gx_compile_result_free)

/* Serialise a result for a pipe or a file. Malformed bytes unpack as an empty result. */
GBytes *gx_compile_result_pack(const GxCompileResult *compiled);
GxCompileResult *gx_compile_result_unpack(GBytes *bytes);

/* Sets the GX_ERROR_COMPILE of a source that does not compile. `log` follows the message's first
 * line. */
void gx_compiler_set_error(GError **error, const char *log);
