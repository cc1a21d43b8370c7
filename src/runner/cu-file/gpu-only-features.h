/* Knows the features of CUDA that the emulator lacks, and the toolkit's headers that a GPU needs
 * for them. */
#pragma once

#include "runner/cu-file/source-outline.h"

/* Fails with a GX_ERROR_COMPILE at the first kept token that the target cannot run. */
gboolean gx_toolkit_check(const GxOutline *outline, gboolean is_emulated, GError **error);

/* Returns whether the token is a name that comes from one of the toolkit's headers. */
gboolean gx_toolkit_has(const GxToken *name);

/* Adds an #include for each of the toolkit's headers that the file includes and the kept code uses.
 * For g++ it adds the text of the emulator's own header, or else stubs of the types that a
 * kernel's parameters may have. */
void gx_toolkit_add_headers(GString *text, const GxOutline *outline, gboolean is_for_gpu);
