#include "engine/cuda/library-versions.h"

#include "common/util/error.h"
#include "common/util/format.h"

#include <glib/gi18n.h>

/* CUDA's major versions, newest first, each with the lowest compute capability that it runs on. */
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

static gboolean is_compatible(gsize release, int driver_version, int capability)
{
    return releases[release].major <= driver_version / 1000 &&
           releases[release].oldest_card <= capability;
}

char *gx_cuda_library_command(const GxCudaLibrary *library, int driver_version, int capability)
{
    gsize best = 0;
    while (best + 1 < G_N_ELEMENTS(releases) && !is_compatible(best, driver_version, capability))
        best++;
    return gx_library_install_command(package_of(library, releases[best].major).text);
}

gboolean gx_cuda_library_open(const GxCudaLibrary *library, int driver_version, int capability,
                              gpointer api, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(releases); i++) {
        GxText file = gx_text("lib%s.so.%d", library->stem, releases[i].major - library->lag);
        if (is_compatible(i, driver_version, capability) &&
            gx_library_find(file.text, library->symbols, api, NULL))
            return TRUE;
    }
    g_autofree char *command = gx_cuda_library_command(library, driver_version, capability);
    return gx_fail(error, GX_ERROR_UNAVAILABLE, _("No %s for this GPU is installed; run “%s”."),
                   library->title, command);
}
