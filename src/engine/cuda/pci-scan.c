#include "engine/cuda/pci-scan.h"

#define NVIDIA "0x10de"
/* The PCI class of display controllers, which includes cards that have no display output. */
#define GRAPHICS "0x03"

static gboolean file_starts_with(const char *folder, const char *slot, const char *file,
                                 const char *start)
{
    g_autofree char *path = g_build_filename(folder, slot, file, NULL), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, start);
}

gboolean gx_pci_has_nvidia_card(const char *pci_folder)
{
    g_autoptr(GDir) slots = g_dir_open(pci_folder, 0, NULL);
    for (const char *slot; slots && (slot = g_dir_read_name(slots));)
        if (file_starts_with(pci_folder, slot, "vendor", NVIDIA) &&
            file_starts_with(pci_folder, slot, "class", GRAPHICS))
            return TRUE;
    return FALSE;
}
