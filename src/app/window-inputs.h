/* Keeps the window's saves and exports from replacing a file that any of its pages reads. */
#pragma once

#include "experiment/overwrite.h"

#include <gtk/gtk.h>

/* What is being written. An experiment or a recording may replace its own earlier file. */
typedef enum {
    GX_OUTPUT_EXPERIMENT,
    GX_OUTPUT_RECORDING,
    GX_OUTPUT_OTHER,
} GxOutputKind;

/* Returns the files that such an output must not replace, in the window that `widget` lies in. The
 * caller frees them. */
GxFileUses *gx_window_list_inputs(GtkWidget *widget, GxOutputKind kind);

/* Fails if `path` is one of them. */
gboolean gx_window_check_output(GtkWidget *widget, const char *path, GxOutputKind kind,
                                GError **error);
