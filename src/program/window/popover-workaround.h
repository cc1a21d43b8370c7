/* Works around a bug in GTK, seen in 4.8 under X11: GTK can keep synthesising motion events for a
 * popover that has closed, and then sends that popover the next click on the place where it was. */
#pragma once

/* Makes closed popovers ignore motion events, in every window, from now on. */
void gx_popover_workaround_install(void);
