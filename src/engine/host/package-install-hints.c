#include "engine/host/package-install-hints.h"

#include "common/util/error.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define APT "apt install "
#define DNF "dnf install "
#define PACMAN "pacman -S "
#define ZYPPER "zypper install "

/* In the order of GxPackage. */
static const struct {
    const char *id;
    const char *commands[GX_N_PACKAGES];
} distributions[] = {
    {"debian",
     {APT "g++", APT "libopenblas0", APT "libfftw3-single3 libfftw3-double3", APT "python3-pip",
      APT "libnvidia-ml1", APT "linux-headers-generic nvidia-driver libcuda1",
      APT "libthrust-dev"}},
    {"ubuntu",
     {APT "g++", APT "libopenblas0", APT "libfftw3-single3 libfftw3-double3", APT "python3-pip",
      NULL, "ubuntu-drivers install", APT "libthrust-dev"}},
    {"fedora",
     {DNF "gcc-c++", DNF "openblas-threads", DNF "fftw-libs-single fftw-libs-double",
      DNF "python3-pip", DNF "xorg-x11-drv-nvidia-cuda",
      DNF "akmod-nvidia xorg-x11-drv-nvidia-cuda"}},
    {"arch",
     {PACMAN "gcc", PACMAN "openblas", PACMAN "fftw", PACMAN "python-pip", PACMAN "nvidia-utils",
      PACMAN "nvidia-open nvidia-utils"}},
    {"suse",
     {ZYPPER "gcc-c++", ZYPPER "libopenblas_pthreads0", ZYPPER "libfftw3_omp3",
      ZYPPER "python3-pip", NULL, NULL}},
};

char *gx_package_command_on(const char *ids, gboolean is_root, GxPackage package)
{
    g_auto(GStrv) names = g_strsplit(ids, " ", -1);
    for (char **id = names; *id; id++) {
        for (gsize i = 0; i < G_N_ELEMENTS(distributions); i++) {
            const char *command = distributions[i].commands[package];
            if (g_str_equal(*id, distributions[i].id))
                return command ? g_strconcat(is_root ? "" : "sudo ", command, NULL) : NULL;
        }
    }
    return NULL;
}

static gpointer read_distribution(gpointer data)
{
    g_autofree char *id = g_get_os_info(G_OS_INFO_KEY_ID), *like = g_get_os_info("ID_LIKE");
    return g_strjoin(" ", id ? id : "", like, NULL);
}

/* The distribution is read only once, since a worker later gives up reading files. */
char *gx_package_command(GxPackage package)
{
    static GOnce once = G_ONCE_INIT;
    return gx_package_command_on(g_once(&once, read_distribution, NULL), geteuid() == 0, package);
}

void gx_package_set_missing(GError **error, GxPackage package, const char *sentence)
{
    g_autofree char *command = gx_package_command(package),
                    *hint =
                        command ? g_strdup_printf(_("To install it, run “%s”."), command) : NULL,
                    *message = g_strjoin(" ", sentence, hint, NULL);
    g_set_error_literal(error, GX_ERROR, GX_ERROR_UNAVAILABLE, message);
}
