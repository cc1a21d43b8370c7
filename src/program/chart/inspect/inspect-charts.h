/* The figures of an inspection, by the names that --view takes. */
#pragma once

#include "program/chart/inspect/inspect-figure.h"

/* The names, and then NULL. */
extern const char *const gx_inspect_view_names[];

/* Checks that `view` is NULL or one of the names. */
gboolean gx_inspect_view_check(const char *view, GError **error);

/* Returns a new figure, or NULL with an error. A NULL `view` means "memory". `line` is the source
 * line for "warp", or 0 for the costliest line. `layer` is the z for "launch". */
GxFigure *gx_inspect_view_figure(const char *view, GxInspection *const kernels[2], int line,
                                 int layer, GError **error);
