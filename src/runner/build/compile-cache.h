/* Keeps compiled code on disk, keyed by compiler, options, target and source. A cache that is
 * missing, read-only or damaged costs a compilation, and never causes an error. */
#pragma once

#include "engine/compile/compiler-interface.h"

/* Returns the cached result, or else compiles the source and stores the result. The caller frees
 * it. */
GxCompileResult *gx_cache_compile(const GxCompiler *compiler, const GxSource *source,
                                  GCancellable *cancellable, GError **error);

/* The caller frees the path. */
char *gx_cache_folder(void);

typedef struct {
    guint entries, damaged;
    double bytes;
    int write_errno;             /* 0 when it can be written */
    gboolean is_locked_by_owner; /* the folder is this user's, but lacks the owner's permissions */
} GxCacheStatus;

/* Reads every entry, and tries to write a file. */
GxCacheStatus gx_cache_status(void);

/* Removes the entries that have gone unused for a month. */
void gx_cache_prune(void);
