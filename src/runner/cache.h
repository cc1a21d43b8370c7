/* Compiled code on disk, by compiler, options, target and source. The cache is only ever a help:
 * one that is missing, read-only or damaged costs a compilation and nothing else. */
#pragma once

#include "backend/compiler.h"

GxProduct *gx_cache_compile(const GxCompiler *compiler, const GxSource *source,
                            GCancellable *cancellable, GError **error);

/* Removes the entries that have gone unused for a month. */
void gx_cache_prune(void);
