/* The commands that install a missing system package, on each Linux distribution. */
#pragma once

#include <glib.h>

typedef enum {
    GX_PACKAGE_COMPILER,
    GX_PACKAGE_OPENBLAS,
    GX_PACKAGE_FFTW,
    GX_PACKAGE_PIP,
    GX_PACKAGE_NVML,
    GX_PACKAGE_DRIVER,
    GX_PACKAGE_THRUST,
    GX_N_PACKAGES,
} GxPackage;

/* Returns the command for this computer, or NULL if none is known. The caller frees it. */
char *gx_package_command(GxPackage package);

/* The same for any system. `ids` is the ID of its os-release and then its ID_LIKE, with spaces
 * between. */
char *gx_package_command_on(const char *ids, gboolean is_root, GxPackage package);

/* Sets a GX_ERROR_UNAVAILABLE: the sentence, and after it the command if there is one. */
void gx_package_set_missing(GError **error, GxPackage package, const char *sentence);
