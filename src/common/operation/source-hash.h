/* Tells whether a built-in variant's code is the one that a recording was made with. */
#pragma once

#include "common/operation/operation.h"

/* Returns the SHA-256 of the variant's source and of the headers that it includes, ignoring
 * comments and white space; or NULL for a variant that has no source. The caller frees it. */
char *gx_source_hash(const GxOperation *operation, const GxVariant *variant);

/* Returns the same hash for any source text. Its headers are looked up in the operation's folder of
 * kernels. */
char *gx_source_hash_of_text(const GxOperation *operation, const char *text);
