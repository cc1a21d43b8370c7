/* Saving a figure from the window: written off the main thread, then a toast or the reason why not.
 */
#pragma once

#include "chart/figure.h"

#include <adwaita.h>

/* A name with no extension gets .png. */
void gx_export_from_window(AdwToastOverlay *toasts, const GxFigure *figure, const char *path);
