/* The arguments of one launch of a program, and a chart of the array that the chosen one points
 * into. It emits "changed" when its summary or its chart may have changed. */
#pragma once

#include "program/chart/draw/figure.h"
#include "program/window/exec/program-run.h"

#include <gtk/gtk.h>

#define GX_TYPE_ARGUMENTS_PANE (gx_arguments_pane_get_type())
G_DECLARE_FINAL_TYPE(GxArgumentsPane, gx_arguments_pane, GX, ARGUMENTS_PANE, GtkBox)

/* Asks for the arguments of the launch that has this number in its event, or of none if that is 0.
 * It keeps a reference to `run`, which may be NULL. */
void gx_arguments_pane_show(GxArgumentsPane *self, GxProgramRun *run, guint launch);

/* Returns a new text with "n = 1024" for each argument, or with the reason why they are not known.
 */
char *gx_arguments_pane_summarise(GxArgumentsPane *self, const char *separator);

/* Returns the chart, which belongs to the pane, or NULL. */
const GxFigure *gx_arguments_pane_get_figure(GxArgumentsPane *self);
