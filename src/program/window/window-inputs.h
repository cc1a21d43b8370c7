/* Keeps the window's saves and exports from replacing a file that any of its pages reads. */
#pragma once

#include "program/experiment/overwrite-check.h"

#include <gtk/gtk.h>

/* What is being written. An experiment or a recording may replace its own earlier file. */
typedef enum {
    GX_SAVING_EXPERIMENT,
    GX_SAVING_RECORDING,
    GX_SAVING_OTHER,
} GxSaveKind;

/* Returns the files that such an output must not replace, in the window that `widget` lies in. The
 * caller frees them. */
GxOverwriteCheck *gx_window_list_inputs(GtkWidget *widget, GxSaveKind kind);

/* Fails if `path` is one of them. */
gboolean gx_window_check_output(GtkWidget *widget, const char *path, GxSaveKind kind,
                                GError **error);
