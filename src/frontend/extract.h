/* Writes the declarations that an outline keeps as a source that compiles by itself, with the
 * original line numbers. */
#pragma once

#include "core/type.h"
#include "frontend/outline.h"

typedef enum {
    GX_FOR_GPU,
    GX_FOR_EMULATOR,
    /* For g++, with empty function bodies, which may hold what g++ cannot compile. */
    GX_FOR_SIGNATURE,
    GX_FOR_KEY, /* the same without line numbers, as a key for remembering the signature */
} GxPurpose;

/* `real` is the type that the name `real` stands for. The caller frees the result. */
char *gx_extract_text(const GxOutline *outline, GxPurpose purpose, GxType real);

/* Returns whether the kept code uses `real` without declaring it. */
gboolean gx_extract_is_generic(const GxOutline *outline);

/* Adds hints to a compiler's error about an undeclared name: that the name is the host's, or that a
 * header was not found. */
void gx_extract_explain(const GxOutline *outline, GError **error);
