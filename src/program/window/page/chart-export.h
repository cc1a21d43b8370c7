/* Saves or copies a page's chart, in the size and the style that the user has chosen. Each function
 * shows its own errors. `widget` is the GxPageStack, or lies in it. */
#pragma once

#include "program/chart/draw/figure.h"

#include <gtk/gtk.h>

/* Saves `figure` under the `path` that a file dialog returned. A PNG also carries the experiment of
 * the page in view. `view` names the figure's view if it is not the page's main chart, and is
 * otherwise NULL. Does nothing if `figure` is NULL. */
void gx_chart_export_save(GtkWidget *widget, const GxFigure *figure, const char *path,
                          const char *view);

/* Puts `figure` on the clipboard as a picture. */
void gx_chart_export_copy(GtkWidget *widget, const GxFigure *figure);
