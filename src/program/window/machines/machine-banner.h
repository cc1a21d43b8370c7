/* The banner under the header bar. It reports a machine that is connecting or has failed, or else
 * what the user should know about the current device. It hides when there is nothing to say. */
#pragma once

#include "program/window/machines/current-device.h"

#include <gtk/gtk.h>

#define GX_TYPE_MACHINE_BANNER (gx_machine_banner_get_type())
G_DECLARE_FINAL_TYPE(GxMachineBanner, gx_machine_banner, GX, MACHINE_BANNER, GtkBox)

/* Call it again whenever `current` emits "list-changed". */
void gx_machine_banner_show(GxMachineBanner *self, const GxCurrentDevice *current);
