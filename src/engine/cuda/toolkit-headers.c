#include "engine/cuda/toolkit-headers.h"

#include "common/util/error.h"
#include "common/util/format.h"
#include "engine/host/dynamic-library.h"

#include <glib/gi18n.h>

static void add_folders(const char *root, const char *pattern, GStrvBuilder *options)
{
    for (const char *const *end = (const char *[]){"", "cccl", NULL}; *end; end++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        gx_library_add_matches(builder, root, pattern, *end);
        g_auto(GStrv) folders = g_strv_builder_end(builder);
        for (char **folder = folders; *folder; folder++)
            g_strv_builder_take(options, g_strconcat("-I", *folder, NULL));
    }
}

void gx_toolkit_headers_add_options(const char *library, int major, GStrvBuilder *options)
{
    g_autofree char *folder = g_path_get_dirname(library), *packages = gx_library_package_folder();
    /* From CUDA 13 on, NVIDIA's Python wheels share a folder. Before that, each has its own. */
    GxText wheel = major >= 13 ? gx_text("cu%d", major) : gx_text("cu[dr]a*");
    add_folders(folder, "../include", options);
    add_folders(folder, "../targets/*/include", options); /* conda */
    add_folders(folder, gx_text("../../../nvidia/%s/include", wheel.text).text, options);
    /* The packages that gx_library_install_command() installs. From 13 on, their names have no
     * suffix. */
    add_folders(packages,
                (major >= 13 ? gx_text("*/nvidia/%s/include", wheel.text)
                             : gx_text("*-cu%d/nvidia/*/include", major))
                    .text,
                options);
    /* Debian's libraries are in /usr/lib/x86_64-linux-gnu. */
    if (g_str_has_suffix(folder, "-linux-gnu"))
        add_folders(folder, "../../include", options);
}

/* Returns the name of NVIDIA's Python package that has the header, without its version. */
static const char *package_of(const char *header, int major)
{
    if (g_str_has_prefix(header, "curand"))
        return "nvidia-curand";
    if (g_str_has_prefix(header, "crt/"))
        return major >= 13 ? "nvidia-cuda-crt" : "nvidia-cuda-nvcc";
    if (g_regex_match_simple("^(cub|cuda|nv|thrust)/", header, 0, 0))
        return "nvidia-cuda-cccl";
    return "nvidia-cuda-runtime";
}

static gboolean add_advice(const GMatchInfo *match, GString *text, gpointer data)
{
    int major = GPOINTER_TO_INT(data);
    g_autofree char *header = g_match_info_fetch(match, 1);
    const char *name = package_of(header, major);
    /* cuRAND has release numbers of its own. */
    GxText package =
        g_str_equal(name, "nvidia-curand") ? gx_text("%s", name) : gx_text("%s==%d.*", name, major);
    if (major < 13)
        package = gx_text("%s-cu%d", name, major);
    g_autofree char *command = gx_library_install_command(package.text);
    g_string_append_printf(text,
                           _("the CUDA toolkit’s header %s was not found; install the toolkit (on "
                             "Debian and Ubuntu, nvidia-cuda-dev), or run “%s”"),
                           header, command);
    return FALSE;
}

void gx_toolkit_headers_explain(int major, GError **error)
{
    if (!error || !g_error_matches(*error, GX_ERROR, GX_ERROR_COMPILE))
        return;
    g_autoptr(GRegex) regex =
        g_regex_new("(?:cannot|could not) open source file \"([^\"]+)\".*", 0, 0, NULL);
    g_autofree char *log = (*error)->message;
    (*error)->message =
        g_regex_replace_eval(regex, log, -1, 0, 0, add_advice, GINT_TO_POINTER(major), NULL);
}

/* Every translation of the advice has the package's name. */
gboolean gx_toolkit_headers_are_missing(const GError *error)
{
    return strstr(error->message, "nvidia-cuda-dev") != NULL;
}
