#include "backend/cuda/releases.h"

#include "core/error.h"
#include "core/format.h"

#include <glib/gi18n.h>

static const struct {
    int major;
    int oldest_card;
} releases[] = {{13, 75}, {12, 50}, {11, 35}};

/* From CUDA 13 on, a package's name no longer says which CUDA it is for. */
static GxText package_of(const GxCudaLibrary *library, int major)
{
    return major >= 13 ? gx_text("nvidia-%s==%d.*", library->stem, major - library->lag)
                       : gx_text("nvidia-%s-cu%d", library->stem, major);
}

gboolean gx_cuda_library_open(const GxCudaLibrary *library, int driver_version, int capability,
                              gpointer api, GError **error)
{
    int best = releases[G_N_ELEMENTS(releases) - 1].major;
    for (gsize i = 0; i < G_N_ELEMENTS(releases); i++) {
        int major = releases[i].major;
        if (major > driver_version / 1000 || releases[i].oldest_card > capability)
            continue;
        if (gx_library_find(gx_text("lib%s.so.%d", library->stem, major - library->lag).text,
                            library->symbols, api, NULL))
            return TRUE;
        best = MAX(best, major);
    }
    g_autofree char *command = gx_library_install_command(package_of(library, best).text);
    return gx_fail(error, GX_ERROR_UNAVAILABLE, _("No %s for this GPU is installed; run “%s”."),
                   library->title, command);
}
