/* Writes the declarations that an outline keeps as a source that compiles by itself, with the
 * original line numbers. */
#pragma once

#include "common/util/element-type.h"
#include "runner/cu-file/source-outline.h"

typedef enum {
    GX_EXTRACT_GPU,
    GX_EXTRACT_EMULATOR,
    /* For g++, with empty function bodies, which may hold what g++ cannot compile. */
    GX_EXTRACT_SIGNATURE,
    GX_EXTRACT_KEY, /* the same without line numbers, as a key for remembering the signature */
} GxExtractMode;

/* `real` is the type that the name `real` stands for. The caller frees the result. */
char *gx_extract_text(const GxOutline *outline, GxExtractMode mode, GxType real);

/* Returns whether the kept code uses `real` without declaring it. */
gboolean gx_extract_is_generic(const GxOutline *outline);

/* Adds hints to a compiler's error about an undeclared name: that the name is the host's, or that a
 * header was not found. */
void gx_extract_add_hints(const GxOutline *outline, GError **error);
