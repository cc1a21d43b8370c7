/* The declarations that an outline keeps, as a source that stands alone, with their line numbers.
 */
#pragma once

#include "core/type.h"
#include "frontend/outline.h"

typedef enum {
    GX_FOR_GPU,
    GX_FOR_EMULATOR,
    GX_FOR_SIGNATURE, /* for g++, with empty functions, so that it may hold what g++ cannot run */
    GX_FOR_KEY,       /* the same without line numbers */
} GxPurpose;

char *gx_extract_text(const GxOutline *outline, GxPurpose purpose, GxType real);

/* Whether what is kept uses `real` without declaring it. */
gboolean gx_extract_is_generic(const GxOutline *outline);

/* Adds to a compiler's complaint about a name that it is the host's, or that headers are missing.
 */
void gx_extract_explain(const GxOutline *outline, GError **error);
