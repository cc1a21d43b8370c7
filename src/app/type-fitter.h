/* Type that is as large as its room allows. */
#pragma once

#include <gtk/gtk.h>

/* Sets the labels that lie directly in `box`, or in buttons of the class "choice", in type of at
 * most `pixels`, and smaller until the box fits in `room`. It is never smaller than a little under
 * the desktop's own; then the box must scroll. Unless `margin_ems` is 0, the margins and the
 * spacing follow the type. */
void gx_type_fit(GtkWidget *box, GtkWidget *room, double pixels, double margin_ems);
