/* Chooses the largest font size at which a box of labels fits its space. */
#pragma once

#include <gtk/gtk.h>

/* Sets the font of the labels directly in `box`, and of those in buttons of the style class
 * "choice", to at most `pixels`, and shrinks it until the box fits in `room`. The font stops a
 * little below the desktop's size, after which the box must scroll. Unless `margin_ems` is 0, the
 * margins and the spacing scale with the font. */
void gx_font_fit(GtkWidget *box, GtkWidget *room, double pixels, double margin_ems);
