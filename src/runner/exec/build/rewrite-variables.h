/* Rewrites the declarations of variables in CUDA's memory spaces. */
#pragma once

#include "runner/exec/build/marked-declarations.h"
#include "runner/exec/build/source-edits.h"

/* A `__shared__` variable becomes thread-local, since a host thread runs one block at a time. An
 * `extern __shared__` array is pointed to the one buffer. The others are registered with the
 * runtime. `kernel` is the kernel whose body has the declaration, or NULL. */
void gx_rewrite_variable(GxEdits *edits, const GxMarked *variable, const GxMarked *kernel);

/* Host code may declare its own `blockDim` or `gridDim` at file scope. This renames such a variable
 * wherever host code uses it. */
void gx_rewrite_hidden_built_ins(GxEdits *edits, const GArray *marked);

/* Returns the names that the declaration declares, as GxToken. The caller unrefs the array. */
GPtrArray *gx_variable_names(const GxMarked *variable);
