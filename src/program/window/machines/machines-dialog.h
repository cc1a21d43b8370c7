/* The dialog in which the user adds other machines, and connects to them. */
#pragma once

#include "program/window/machines/machine-list.h"

#include <adwaita.h>

#define GX_TYPE_MACHINES_DIALOG (gx_machines_dialog_get_type())
G_DECLARE_FINAL_TYPE(GxMachinesDialog, gx_machines_dialog, GX, MACHINES_DIALOG, AdwWindow)

void gx_machines_dialog_show(GtkWindow *window, GxMachineList *machines);
