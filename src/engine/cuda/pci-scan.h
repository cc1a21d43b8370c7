/* Looks for an NVIDIA card on the PCI bus, for when there is no driver to ask. */
#pragma once

#include <glib.h>

#define GX_PCI_FOLDER "/sys/bus/pci/devices"

gboolean gx_pci_has_nvidia_card(const char *pci_folder);
